"""Moves any number of jobs through their stages at once, each as soon as its own tasks are done."""

import queue
import time
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from dask.utils import key_split
from distributed import Future, KilledWorker

from ppiaudit.errors import ClusterError, InputError, RunError
from ppiaudit.flows.cluster import SCHEDULER_LOST, Cluster
from ppiaudit.flows.graph import Graph, Plan, Stage, Stages, Task
from ppiaudit.flows.progress import Progress
from ppiaudit.store.keys import Piece

POLL_SECONDS = 1


@dataclass(eq=False)
class JobRun:
    """A job on its way. It ends with a `result` or an `error`; in a dry run, perhaps with neither."""

    label: str
    generator: Stages[dict[str, Any]]
    result: dict[str, Any] | None = None
    error: Exception | None = None
    stages: list[dict[str, Any]] = field(default_factory=list)
    pieces: set[Piece] = field(default_factory=set)
    waiting: set[Task] = field(default_factory=set)
    stage_began: float = 0

    @property
    def stage_label(self) -> str:
        return f"{self.label}{self.stages[-1]['stage']}"


class Executor:
    def __init__(self, graph: Graph, cluster: Cluster, progress: Progress, *, dry_run: bool = False) -> None:
        self.graph, self.cluster, self.progress, self.dry_run = graph, cluster, progress, dry_run
        self._runs: Sequence[JobRun] = ()
        self._futures: dict[Task, Future[None]] = {}
        self._done: set[Task] = set()
        self._ended: queue.SimpleQueue[Task] = queue.SimpleQueue()

    def drive(self, runs: Sequence[JobRun]) -> None:
        """An error ends its own job alone, unless it is the disk's or the cluster's."""
        self._runs = runs
        try:
            for run in runs:
                self._advance(run)
            while any(run.waiting for run in runs):
                try:
                    self._settle(self._ended.get(timeout=POLL_SECONDS))
                except queue.Empty:
                    self.cluster.check_alive()
        finally:
            for run in runs:
                run.generator.close()
                if run.waiting:
                    self.progress.stage_ended(run.stage_label, finished=False)
            self._futures.clear()  # which tells the scheduler to drop what has not run

    def _advance(self, run: JobRun) -> None:
        while not run.waiting:
            try:
                stage = next(run.generator)
            except StopIteration as end:
                run.result = end.value
                return
            except Exception as error:
                self._abandon_unstarted(self.graph.take_plan())
                self._fail(run, error)
                return
            plan = self.graph.take_plan()
            self._record(run, stage, plan)
            if self.dry_run and stage.heavy and plan.tasks:
                self._abandon_unstarted(plan)
                return
            run.waiting = plan.tasks.keys() - self._done
            self.progress.stage_started(run.stage_label, len(run.waiting), len(plan.reused), len(plan.damaged))
            if not run.waiting:
                continue
            available = self.cluster.admit(self.graph.store.workspace)
            if (need := max((task.memory for task in plan.tasks), key=lambda memory: memory.size)).size > available:
                sizes = f"A task needs about {need.size / 1e9:.1f} GB, but a worker has {available / 1e9:.1f} GB."
                self._fail(run, InputError(f"{sizes} {need.remedy}"))
                return
            for task in plan.tasks:
                self._submit(task)

    def _abandon_unstarted(self, plan: Plan) -> None:
        self.graph.abandon(task for task in plan.tasks if task not in self._futures and task not in self._done)

    def _record(self, run: JobRun, stage: Stage, plan: Plan) -> None:
        run.stage_began = time.perf_counter()
        run.pieces |= plan.computed | plan.reused
        run.stages.append(
            {
                "stage": stage.name,
                "computed": len(plan.computed),
                "reused": len(plan.reused),
                "damaged": len(plan.damaged),
                "tasks": dict(Counter(task.name for task in plan.tasks)),
                "bytes_per_task": round(max((task.memory.size for task in plan.tasks), default=0)),
                "seconds": 0.0,
            }
        )

    def _submit(self, task: Task) -> None:
        if task not in self._futures and task not in self._done:
            after = [self._futures[earlier] for earlier in task.after if earlier not in self._done]
            # The dashboard groups tasks by the words before the first number.
            key = f"{task.name}-0{uuid.uuid4().hex}"
            self._futures[task] = self.cluster.client.submit(task.work, *after, key=key)
            self._futures[task].add_done_callback(lambda _: self._ended.put(task))

    def _settle(self, task: Task) -> None:
        if (future := self._futures.pop(task, None)) is None:
            return
        if future.status == "cancelled":
            raise ClusterError(SCHEDULER_LOST)
        error = future.exception() if future.status == "error" else None
        if isinstance(error, KilledWorker):
            error = RunError(
                f"The task {key_split(error.task)} kept killing its worker, most likely for lack of memory. "
                "Use fewer workers or smaller subsets."
            )
        if not error:
            self._done.add(task)
            self.graph.finished(task)
        for run in [run for run in self._runs if task in run.waiting]:
            if error:
                self._fail(run, error)
                continue
            run.waiting.remove(task)
            self.progress.task_finished(run.stage_label)
            if not run.waiting:
                run.stages[-1]["seconds"] = round(time.perf_counter() - run.stage_began, 2)
                self.progress.stage_ended(run.stage_label, finished=True)
                self._advance(run)

    def _fail(self, run: JobRun, error: Exception) -> None:
        if isinstance(error, OSError | ClusterError):
            raise error
        if run.waiting:
            self.progress.stage_ended(run.stage_label, finished=False)
        own = run.waiting.difference(*(other.waiting for other in self._runs if other is not run))
        run.error, run.waiting = error, set()
        self.graph.abandon(own)
        for task in own:
            self._futures.pop(task, None)
