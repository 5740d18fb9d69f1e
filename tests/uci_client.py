"""A raw UCI client, for what python-chess would never send."""

import queue
import subprocess
import threading

PATIENCE_SECONDS = 60


class UciClient:
    def __init__(self, *command):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self.lines = queue.SimpleQueue()
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        for line in self.process.stdout:
            self.lines.put(line.strip())

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.stdin.close()
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
        self.reader.join(PATIENCE_SECONDS)

    def ask(self, commands, answer):
        """Sends the commands, and gives the lines up to the first that starts with `answer`."""
        self.process.stdin.write(commands + "\n")
        lines = [self.lines.get(timeout=PATIENCE_SECONDS)]
        while not lines[-1].startswith(answer):
            lines.append(self.lines.get(timeout=PATIENCE_SECONDS))
        return lines

    def best_move(self, commands):
        return self.ask(commands, "bestmove")[-1].split()[1]
