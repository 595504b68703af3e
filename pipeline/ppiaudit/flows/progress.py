"""How a run tells its caller what it is doing."""


class Progress:
    """Hears nothing. Subclass it to show a run's progress."""

    def cluster_ready(self, workers: int, dashboard: str) -> None:
        pass

    def stage_started(self, name: str, tasks: int, reused: int) -> None:
        pass

    def task_finished(self) -> None:
        pass

    def stage_ended(self) -> None:
        pass
