"""What Slurm says of the jobs that it was given."""

import getpass
import subprocess


def slurm_queue() -> dict[str, str] | None:
    """The user's jobs by id, as `queued` or `running`. None if Slurm does not answer on this machine."""
    command = ["squeue", "--noheader", "--array", "--all", f"--user={getpass.getuser()}", "--format=%i %T"]
    try:
        answer = subprocess.run(command, capture_output=True, text=True, check=True, timeout=10).stdout
    except OSError, subprocess.SubprocessError:
        return None
    states = dict(line.split() for line in answer.splitlines())
    return {job: "running" if state == "RUNNING" else "queued" for job, state in states.items()}
