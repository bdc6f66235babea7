from pathlib import Path


def is_vcf(path: Path) -> bool:
    return False
