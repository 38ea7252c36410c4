"""`python -m stp_trainer JOB`, where JOB is a `Job` as JSON."""

import json
import sys

from .job import Job, reporting_faults
from .launch import launch

if __name__ == "__main__":
    with reporting_faults():
        launch(Job(**json.loads(sys.argv[1])))
