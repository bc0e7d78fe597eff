"""Running student code in another process.

In the judge: `client` talks to a worker that `launch` starts.
In the worker: `boot` confines it, `serve` answers calls and `loader` runs the student's files.
"""
