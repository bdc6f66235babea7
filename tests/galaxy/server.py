"""A throwaway Galaxy on loopback, with this project's tools, that never calls out."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import yaml

from galaxy.client import Client
from nextflow.pipeline import ROOT, code_blocks

TOOLS = ROOT / "galaxy" / "tools"
WORKFLOWS = sorted((TOOLS.parent / "workflows").glob("*.gxwf.yml"))
USER = "tester@example.org"
IN_IMAGE = "tumortracer_run_in_image"
START_SECONDS = 900


def _toolbox(folder):
    """The tools, and the all-in-one tool again under an id that is sent to the image."""
    shutil.copy(TOOLS / "macros.xml", folder)
    run = (TOOLS / "run.xml").read_text()
    (folder / "in_image.xml").write_text(run.replace('"tumortracer_run"', f'"{IN_IMAGE}"'))
    files = ["data_source/upload.xml", folder / "in_image.xml"]
    tools = "".join(f'<tool file="{file}"/>' for file in files)
    section = code_blocks("galaxy.md", "xml", "Installing the tools")[0]
    tools += section.replace("/srv/tumortracer-tools", str(ROOT))
    (folder / "tools.xml").write_text(f"<toolbox>{tools}</toolbox>")
    return str(folder / "tools.xml")


def _job_config(folder, galaxy_env, image, apptainer):
    # Galaxy starts a second Python after each job to set metadata, which costs more than the job.
    # When that step does nothing, Galaxy sets the same metadata in its own process.
    commands = folder / "bin"
    commands.mkdir()
    (commands / "galaxy-set-metadata").symlink_to(shutil.which("true"))
    local = {"runner": "local", "use_metadata_binary": True}
    path = f"{commands}:{galaxy_env / 'bin'}:/usr/bin:/bin"
    with_apptainer = f"{path}:{Path(apptainer).parent}"
    with_tool = f"{path}:{Path(sys.executable).parent}"
    return {
        "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 2}},
        "execution": {
            "default": "local",
            "environments": {
                "local": local | {"env": [{"name": "PATH", "value": with_tool}]},
                "image": local
                | {
                    "env": [{"name": "PATH", "value": with_apptainer}],
                    "singularity_enabled": True,
                    "singularity_cmd": "apptainer",
                    "singularity_run_extra_arguments": "--userns",
                    "container_override": [{"type": "singularity", "identifier": str(image)}],
                },
            },
        },
        "tools": [{"id": IN_IMAGE, "environment": "image"}],
    }


def _config(folder, job_config, bootstrap_key):
    (folder / "sheds.xml").write_text("<tool_sheds/>")
    return {
        "data_dir": str(folder / "data"),
        "managed_config_dir": str(folder / "config"),
        # On a busy machine, a writer can hold SQLite's lock for longer than the default 5 s.
        "database_connection": f"sqlite:///{folder}/db?isolation_level=IMMEDIATE&timeout=100",
        "database_wal_mode": True,
        "tool_config_file": _toolbox(folder),
        "tool_data_table_config_path": str(TOOLS / "tool_data_table_conf.xml.test"),
        "job_config": job_config,
        "job_handler_monitor_sleep": 0.3,
        "admin_users": USER,
        "allow_path_paste": True,
        "bootstrap_admin_api_key": bootstrap_key,
        "id_secret": secrets.token_hex(16),
        "log_level": "INFO",
        # Each of the rest would otherwise reach for the network.
        "tool_sheds_config_file": str(folder / "sheds.xml"),
        "conda_auto_init": False,
        "conda_auto_install": False,
        "enable_mulled_containers": False,
        "involucro_auto_init": False,
        "tool_training_recommendations": False,
        "enable_celery_tasks": False,
        "display_servers": "",
        "dependency_resolvers": [{"type": "galaxy_packages"}],
        "container_resolvers": [{"type": "explicit_singularity"}],
    }


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _wait_until_up(process, client, log):
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            return client.get("version")
        time.sleep(1)
    raise RuntimeError(f"Galaxy did not start:\n{log.read_text()[-5000:]}")


@contextmanager
def running_galaxy(folder, galaxy_env, image, apptainer):
    """Yield a client for the server's one user, and stop the server afterwards."""
    address, key, log = f"127.0.0.1:{_free_port()}", secrets.token_hex(16), folder / "galaxy.log"
    config = _config(folder, _job_config(folder, galaxy_env, image, apptainer), key)
    (folder / "galaxy.yml").write_text(yaml.safe_dump({"galaxy": config}))
    with log.open("w") as output:
        process = subprocess.Popen(
            [galaxy_env / "bin" / "galaxy-web", "-c", folder / "galaxy.yml", "-b", address],
            cwd=folder,
            env=os.environ | {"PATH": f"{galaxy_env / 'bin'}:{os.environ['PATH']}"},
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        bootstrap = Client(f"http://{address}", key)
        _wait_until_up(process, bootstrap, log)
        login = {"email": USER, "username": "tester", "password": secrets.token_hex(16)}
        user = bootstrap.post("users", login)
        client = Client(bootstrap.url, bootstrap.post(f"users/{user['id']}/api_key", {}))
        (folder / "login.json").write_text(json.dumps(login | vars(client)))
        yield client
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
