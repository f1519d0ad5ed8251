#!/usr/bin/env python3
"""Starts a Redis server on loopback with the given options, and gives it the inputs as commands."""

import socket
import subprocess
import sys
import time
from io import BufferedRWPair

COMMANDS = {"SET": "SET k v", "DEL": "DEL k", "GET": "GET k", "WATCH": "WATCH k"}


def start() -> int:
    """Start a server that keeps nothing on disk, and return its port. It is ended with this adapter."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port: int = unused.getsockname()[1]
    server = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", *sys.argv[1:]]
    subprocess.Popen(server, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return port


def connect(port: int) -> BufferedRWPair:
    for _ in range(1000):
        try:
            return socket.create_connection(("127.0.0.1", port)).makefile("rwb")
        except ConnectionRefusedError:
            time.sleep(0.01)
    sys.exit("redis-server did not start")


def read(client: BufferedRWPair) -> str:
    """Return the kind of a reply. There must be few kinds, so values and lengths are left out."""
    line = client.readline().decode().strip()
    if line in ("$-1", "*-1"):
        return "nil"
    if line[0] == "$":
        client.readline()
        return "value"
    if line[0] == "*":
        for _ in range(int(line[1:])):
            read(client)
        return "results"
    return line[1:].split()[0]  # OK, QUEUED, 0, 1, ERR or EXECABORT


def send(client: BufferedRWPair, command: str) -> str:
    client.write(command.encode() + b"\r\n")
    client.flush()
    return read(client)


port = start()
client, rival = connect(port), connect(port)
for line in map(str.strip, sys.stdin):
    if line == "RESET":
        send(client, "RESET")  # ends a transaction and its watches
        send(client, "FLUSHALL")
    elif line == "RIVAL":
        print(send(rival, COMMANDS["SET"]), flush=True)
    else:
        print(send(client, COMMANDS.get(line, line)), flush=True)
