"""Forks a child for each job, and passes on what it prints. No snippet runs in this process."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import resource
import select

from . import conditions, plain, script
from .folders import Folders, TooDeepError
from .records import Channel

# Out of the way of the descriptors that a program opens.
RECORDS_DESCRIPTOR = 200


class Job:
    """One line of the request: `name=value` settings, then a `kind:code` for each step."""

    def __init__(self, line: str) -> None:
        settings, _, steps = line.partition(" | ")
        self.settings = dict(word.split("=") for word in settings.split())
        pairs = (step.split(":") for step in steps.split())
        self.steps = [(kind, bytes.fromhex(code)) for kind, code in pairs]
        self.kind = self.steps[0][0]

    def number(self, name: str) -> int:
        return int(self.settings[name])

    def start_timer(self) -> None:
        """Ends the process once a step has had its share of the processor."""
        _signal.setitimer(_signal.ITIMER_PROF, float(self.settings["seconds"]))


def serve(root: str) -> None:
    """Returns only in a child whose script is ready to be run."""
    request = os.path.join(root, "request")
    with open(request, encoding="ascii") as file:
        header, *lines = file.read().splitlines()
    os.remove(request)
    mark, memory, disk = header.split()
    limit_memory(int(memory))
    folders = Folders(root, os.environ["TMPDIR"])
    channel = Channel(1, mark)
    channel.flush_output()
    channel.send("ready")
    folder = os.path.join(root, "run")
    for line in lines:
        job = Job(line)
        if job.kind == "plain":
            report_exit(fork_plain(job, channel), channel)
            continue
        if job.number("held"):
            plain.preload(["random"])
        conditions.use_up_process_ids(job)
        reader, writer = os.pipe()
        child = os.fork()
        if child == 0:
            os.close(reader)
            become(job, writer, channel, folder)
            return
        os.close(writer)
        status = relay(child, reader, channel)
        os.close(reader)
        try:
            # If this fails the worker ends, and a new one takes the remaining jobs.
            if folders.restore() > int(disk):
                # It was too quick for gradeline's samples.
                status = _signal.SIGXFSZ
        except TooDeepError:
            channel.send("too-deep")
            os._exit(0)
        finally:
            report_exit(status, channel)
    os._exit(0)


def report_exit(status: int, channel: Channel) -> None:
    signalled = os.WIFSIGNALED(status)
    channel.send("exit", str(-os.WTERMSIG(status) if signalled else os.WEXITSTATUS(status)))


def limit_memory(most: int) -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if hard == resource.RLIM_INFINITY or most < hard:
        try:  # noqa: SIM105
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))
        except ValueError:
            # macOS refuses any limit below its own huge mappings. gradeline's samples remain.
            pass


def fork_plain(job: Job, channel: Channel) -> int:
    """Plain snippets start no process and open no file, so they can print straight to gradeline."""
    plain.preload(job.settings["modules"].split(","))
    child = os.fork()
    if child == 0:
        try:
            begin(job, channel)
            plain.run(job, channel)
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1]


def become(job: Job, output: int, ours: Channel, folder: str) -> None:
    """Makes this child the process of a script or lesson. Returns only for a script."""
    os.setpgid(0, 0)
    script.furnish(job, folder)
    begin(job, ours)
    os.dup2(output, 1)
    os.dup2(output, RECORDS_DESCRIPTOR, inheritable=False)
    os.close(output)
    channel = Channel(RECORDS_DESCRIPTOR, ours.mark)
    if job.kind == "script":
        script.report_at_exit(job, channel)
        job.start_timer()
        return
    leave = os._exit  # The lesson may replace it.
    try:
        from . import session

        session.run(job, channel)
    finally:
        leave(0)


def begin(job: Job, channel: Channel) -> None:
    """Whatever goes wrong after this is the program's doing."""
    conditions.apply(job)
    channel.send("begun")
    errors = os.open(os.devnull, os.O_WRONLY)
    os.dup2(errors, 2)
    os.close(errors)


def relay(child: int, output: int, channel: Channel) -> int:
    """Copies the child's output until it ends, and returns its wait status."""
    has_ended = status = 0
    while True:
        # A process that the child left behind may hold the pipe open.
        if not has_ended:
            has_ended, status = os.waitpid(child, os.WNOHANG)
            if has_ended:
                end_group(child)
        if select.select([output], [], [], 0 if has_ended else 0.05)[0]:
            data = os.read(output, 1 << 16)
            if not data:
                break
            channel.pass_on(data)
        elif has_ended:
            break
    if not has_ended:
        status = os.waitpid(child, 0)[1]
        end_group(child)
    return status


def end_group(leader: int) -> None:
    try:  # noqa: SIM105
        os.killpg(leader, _signal.SIGKILL)
    except OSError:
        pass
