"""The little of Galaxy's API that the tests need."""

import json
import time
from dataclasses import dataclass
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

JOB_SECONDS = 900


@dataclass
class Client:
    url: str
    key: str

    def open(self, path, body=None):
        request = Request(
            f"{self.url}/api/{path}",
            None if body is None else json.dumps(body).encode(),
            {"x-api-key": self.key, "content-type": "application/json"},
        )
        try:
            return build_opener(ProxyHandler({})).open(request, timeout=120)
        except HTTPError as error:
            raise RuntimeError(f"{path}: {error.read().decode()}") from error

    def get(self, path):
        return self.post(path, None)

    def post(self, path, body):
        with self.open(path, body) as response:
            return json.load(response)

    def content(self, dataset):
        with self.open(f"datasets/{dataset['id']}/display") as response:
            return response.read()

    def finished(self, job):
        deadline = time.monotonic() + JOB_SECONDS
        while self.get(f"jobs/{job['id']}")["state"] in ("new", "queued", "running"):
            assert time.monotonic() < deadline, "the job did not finish"
            time.sleep(0.5)
        return self.get(f"jobs/{job['id']}?full=true")
