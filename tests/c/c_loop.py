"""Plays samples/c_loop as a process. The argument is the program."""

import pathlib
import shlex
import subprocess
import sys
import tempfile
import unittest

PROGRAM = str(pathlib.Path(sys.argv.pop(1)).resolve())


class CLoop(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def launch(self, commands, arguments=("--virtual",), name=PROGRAM):
        """Line N of the commands is read in pulse N, waits aside. A copyover executes `name`."""
        with tempfile.TemporaryFile("w+") as script:
            script.write("".join(command + "\n" for command in commands))
            script.seek(0)
            return subprocess.run(
                [name, *arguments],
                executable=PROGRAM,
                stdin=script,
                cwd=self.folder,
                capture_output=True,
                text=True,
                timeout=120,
                check=False,
            )

    def play(self, *commands, **options):
        result = self.launch(commands, **options)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout.splitlines()[1:]

    def new_program(self, body):
        """A stand-in for a rebuilt server: a script that runs `body`, and then the sample."""
        path = self.folder / "rebuilt"
        path.write_text(f'#!/bin/sh\n{body}\nexec {shlex.quote(PROGRAM)} "$@"\n')
        path.chmod(0o755)
        return str(path)

    def test_a_callback_returns_its_next_delay_and_zero_delay_is_one_pulse(self):
        self.assertEqual(
            self.play("shout", "wait 30"),
            ["[1] You shout.", *(f"[{pulse}] An echo comes back." for pulse in (2, 6, 14))],
        )

    def test_a_death_inside_a_timer_cancels_the_others(self):
        self.assertEqual(
            self.play("poison rat", "bless rat", "wait 35", "look rat"),
            [
                "[1] You poison the rat.",
                "[2] You bless the rat.",
                "[11] Poison leaves the rat with 3 hit points.",
                "[21] Poison leaves the rat with 0 hit points.",
                "[21] The rat dies.",
                "[21] The rat's blessing ends early.",
                "[38] Nobody of that name is here.",
            ],
        )

    def test_priorities_keep_the_order_of_the_heartbeat(self):
        self.assertEqual(
            self.play("wait 28", "attack guard", "poison guard", "wait 10")[2:],
            [
                "[40] Poison leaves the guard with 36 hit points.",
                "[40] A blow leaves the guard with 31 hit points.",
                "[40] The bell rings for 1 AM.",
            ],
        )

    def test_timers_survive_an_exec(self):
        commands = ["poison guard", "bless guard", "wait 10", "shout", "copyover", "look guard"]
        self.assertEqual(
            self.play(*commands, "bless guard", "wait 50", name=self.new_program("echo rebuilt")),
            [
                "[1] You poison the guard.",
                "[2] You bless the guard.",
                "[11] Poison leaves the guard with 36 hit points.",
                "[13] You shout.",
                "[14] An echo comes back.",
                "rebuilt",
                "[14] The copyover is complete.",
                "[15] The guard has 36 hit points.",
                "[15]   poison in 6 pulses",
                "[15]   blessing in 17 pulses",
                "[16] You bless the guard.",
                "[21] Poison leaves the guard with 32 hit points.",
                "[26] Poison leaves the guard with 28 hit points.",
                "[40] The bell rings for 1 AM.",
                "[62] The guard's blessing wears off.",
            ],
        )
        self.assertFalse((self.folder / "copyover.dat").exists())

    def test_real_time_plays_the_same(self):
        self.assertEqual(
            self.play("poison rat", "copyover", "wait 8", "quit", "shout", arguments=()),
            [
                "[1] You poison the rat.",
                "[2] The copyover is complete.",
                "[11] Poison leaves the rat with 3 hit points.",
            ],
        )

    def test_the_game_goes_on_if_the_exec_fails(self):
        result = self.launch(["poison rat", "copyover", "wait 9"], name=str(self.folder / "gone"))
        self.assertEqual(result.returncode, 0)
        self.assertIn("gone", result.stderr)
        self.assertIn("[2] The copyover failed.\n[11] Poison leaves the rat", result.stdout)

    def test_a_damaged_save_is_refused_and_kept(self):
        result = self.launch(["copyover"], name=self.new_program("echo damage >> copyover.dat"))
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot load", result.stderr)
        self.assertTrue((self.folder / "copyover.dat").exists())

    def test_bad_input_gets_help(self):
        lines = self.play("x" * 1000, "", "poison", "wait soon", "look rat")
        self.assertRegex(lines[0], r"^\[1\] Commands: ")
        self.assertEqual(
            lines[1:], ["[3] Nobody of that name is here.", "[5] The rat has 7 hit points."]
        )
        self.assertEqual(self.launch([], arguments=["--fast"]).returncode, 2)


unittest.main()
