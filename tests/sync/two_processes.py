"""Runs samples/time_sync as a server and a client on loopback. The argument is the program."""

import contextlib
import re
import socket
import struct
import subprocess
import sys
import time
import unittest
import zlib

PROGRAM = sys.argv.pop(1)
PATIENCE = 60


def run(*arguments):
    return subprocess.run(
        [PROGRAM, *arguments], capture_output=True, text=True, timeout=PATIENCE, check=False
    )


def seal(body):
    return body + struct.pack(">I", zlib.crc32(body))


def request(request_id):
    return seal(struct.pack(">4sHHQq36x", b"ORSY", 1, 1, request_id, 0))


class TwoProcesses(unittest.TestCase):
    def start_server(self, rate):
        server = subprocess.Popen(
            [PROGRAM, "server", "--port=0", f"--rate={rate}", f"--seconds={2 * PATIENCE}"],
            stdout=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(server.communicate)
        self.addCleanup(server.terminate)
        return int(re.fullmatch(r"Serving on 127\.0\.0\.1:(\d+)\n", server.stdout.readline())[1])

    def open_socket(self):
        udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(udp.close)
        udp.bind(("127.0.0.1", 0))
        udp.settimeout(PATIENCE)
        return udp

    def ask(self, port, *packets):
        udp = self.open_socket()
        for packet in packets:
            udp.sendto(packet, ("127.0.0.1", port))
        return udp.recv(4096)

    def test_the_client_counts_down_to_a_time_of_the_server(self):
        port = self.start_server(rate=4)
        client = run("client", f"--port={port}", "--match_every=3", f"--timeout={PATIENCE}")
        self.assertEqual(client.returncode, 0, client.stderr)

        # Both processes read one monotonic clock, so the true offset is zero.
        found = re.search(r"offset (-?\d+) us.*error bound (\d+) us", client.stdout)
        offset, bound = map(int, found.groups())
        self.assertLessEqual(4 * abs(offset), bound)

        start = int(re.search(r"starts in 1\n(?:.*\n)*.*starts at (\d+) s", client.stdout)[1])
        self.assertEqual(start % 3, 0)
        hour, minute = divmod(start, 60)
        self.assertIn(f"game time is {hour or 12}:{minute:02} AM", client.stdout)
        (server_time,) = struct.unpack_from(">q", self.ask(port, request(1)), 40)
        self.assertGreaterEqual(server_time + bound + 100_000, start * 1_000_000)

    def test_only_a_request_is_answered_and_with_no_more_bytes(self):
        port = self.start_server(rate=1)
        reply = self.ask(port, b"", request(1)[:-1], request(2) + b"x", bytes(64), request(3))
        self.assertEqual(len(reply), len(request(3)))
        self.assertEqual(struct.unpack_from(">4sHHQ", reply), (b"ORSY", 1, 2, 3))

    def test_a_client_gives_up_on_a_silent_server(self):
        port = self.open_socket().getsockname()[1]
        client = run("client", f"--port={port}", "--timeout=1")
        self.assertEqual(client.returncode, 1)
        self.assertIn("no answer", client.stderr)

    def test_a_client_refuses_a_time_that_has_no_game_date(self):
        udp = self.open_socket()
        port = udp.getsockname()[1]
        client = subprocess.Popen(
            [PROGRAM, "client", f"--port={port}", f"--timeout={PATIENCE}"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(client.communicate)
        self.addCleanup(client.kill)
        udp.settimeout(0.1)
        deadline = time.monotonic() + PATIENCE
        while client.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(socket.timeout):
                packet, sender = udp.recvfrom(4096)
                request_id, sent = struct.unpack_from(">Qq", packet, 8)
                fields = (request_id, sent, sent, sent, 2**62, 1, 1, 7)
                udp.sendto(seal(struct.pack(">4sHHQ4q3I", b"ORSY", 1, 2, *fields)), sender)
        self.assertEqual(client.poll(), 1)
        self.assertIn("beyond the game's calendar", client.stderr.read())

    def test_bad_arguments_are_explained(self):
        taken = self.open_socket().getsockname()[1]
        for arguments, message in [
            ([], "usage"),
            (["server", "--address=nowhere"], "not an IP address"),
            (["server", "--port=70000"], "port"),
            (["server", f"--port={taken}"], "bind"),
            (["client", f"--port={taken}", "--match_every=0"], "positive"),
        ]:
            with self.subTest(arguments):
                result = run(*arguments)
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(message, result.stderr)


unittest.main()
