"""Options in, a job out; progress and errors on the terminal."""
