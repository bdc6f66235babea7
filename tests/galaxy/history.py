"""A Galaxy history that holds the test data, and in which tests run tools."""

from galaxy.server import TOOLS

DATA = TOOLS / "test-data"


class History:
    def __init__(self, client):
        self.client = client
        self.id = client.post("histories", {"name": "tests"})["id"]
        # One job uploads every file, and Galaxy tells their types as it would for a user.
        elements = [
            {"src": "path", "path": str(path), "name": path.name, "ext": "auto"}
            for path in sorted(DATA.iterdir())
            if path.suffix != ".loc" and "fasta" not in path.name
        ]
        target = {"destination": {"type": "hdas"}, "elements": elements}
        upload = client.post("tools/fetch", {"history_id": self.id, "targets": [target]})
        assert client.finished(upload["jobs"][0])["state"] == "ok"
        self.files = {item["name"]: {"src": "hda", "id": item["id"]} for item in upload["outputs"]}

    def collection(self, files):
        """A list collection from {element name: file name}."""
        elements = [self.files[file] | {"name": name} for name, file in files.items()]
        made = self.client.post(
            f"histories/{self.id}/contents",
            {
                "type": "dataset_collection",
                "collection_type": "list",
                "name": "tumours",
                "element_identifiers": elements,
            },
        )
        return {"src": "hdca", "id": made["id"]}

    def run_all(self, tool, inputs, state="ok"):
        request = {"history_id": self.id, "tool_id": f"tumortracer_{tool}", "inputs": inputs}
        jobs = [self.client.finished(job) for job in self.client.post("tools", request)["jobs"]]
        for job in jobs:
            assert job["state"] == state, job["stderr"]
        return jobs

    def run(self, tool, inputs, state="ok"):
        [job] = self.run_all(tool, inputs, state)
        return job

    def output(self, job, name):
        return self.client.content(job["outputs"][name])

    def elements(self, job, name):
        collection = self.client.get(f"dataset_collections/{job['output_collections'][name]['id']}")
        return {item["element_identifier"]: item["object"] for item in collection["elements"]}
