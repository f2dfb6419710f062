"""Progress as log lines, which stay readable when jobs share a terminal or write to a file."""

import logging
import time

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 20


class Progress:
    """Counts work done, and logs the rate and the time left now and then."""

    def __init__(self, unit: str, total: int | None = None) -> None:
        self.unit = unit
        self.total = total
        self.done = 0
        self.started = self.last_logged = time.monotonic()

    def advance(self, amount: int = 1) -> None:
        self.done += amount
        now = time.monotonic()
        if now - self.last_logged < SECONDS_BETWEEN_LINES or not self.done:
            return
        self.last_logged = now
        rate = self.done / (now - self.started)
        line = f"{self.done:,} {self.unit}, {rate:,.0f} a second"
        if self.total:
            minutes = (self.total - self.done) / rate / 60
            line += f", {self.done / self.total:.0%} done, about {minutes:,.1f} min left"
        log.info(line)
