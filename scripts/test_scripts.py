"""Runs each script briefly against the debug build, to show that it still works."""

import json
import os
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import patch

from compare import rows, servers
from compare.measure import Load, Timing
from launcher import ROOT, TARGET, TIMEOUT_SECONDS, Launcher, serve_command

INAROW = TARGET / "debug/inarow"
linux_only = unittest.skipUnless(sys.platform == "linux", "reads /proc")


class ParallelSuite(unittest.TestSuite):
    """Runs its tests at the same time, because they mostly wait."""

    def run(self, result):
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda test: test(result), self))
        return result


def load_tests(loader, _tests, _pattern):
    return ParallelSuite(loader.loadTestsFromTestCase(Scripts))


class Scripts(unittest.TestCase):
    def setUp(self):
        self.launcher = self.enterContext(Launcher())

    def start(self, script, *arguments):
        command = [ROOT / "scripts" / script, *arguments]
        process = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        # SIGTERM, unlike SIGKILL, lets the script stop its own servers.
        self.addCleanup(process.terminate)
        return process

    def output_of(self, script, *arguments):
        process = self.start(script, *arguments)
        output, _ = process.communicate(timeout=TIMEOUT_SECONDS)
        self.assertEqual(process.returncode, 0, output)
        return output

    def test_autobahn_loads(self):
        # A real run would have to install Python 2.7.
        self.assertIn("--inarow", self.output_of("autobahn", "--help"))

    def test_bot_match_plays_a_game(self):
        server = self.launcher.start_server(serve_command(INAROW, "memory", "--log=warn"))
        url = server.url.replace("http", "ws") + "/v1/ws"
        options = [f"--url={url}", "--games=1", "--level=easy", "--simulations=10"]
        self.assertIn("easy scored", self.output_of("bot-match", "tic-tac-toe", *options))

    def test_cluster_serves_games_and_stops_its_servers(self):
        cluster = self.start("cluster", f"--inarow={INAROW}", "--log=error", "--ports", "0", "0")
        lines = [cluster.stdout.readline().split() for _ in range(5)]
        urls = [line[3] for line in lines[3:]]
        tester = [TARGET / "debug/inarow-loadtest", *urls, "--rooms=1", "--games=1", "--json=-"]
        report = subprocess.check_output([*tester, "--rules=tic-tac-toe"])
        self.assertEqual(json.loads(report)["games"], 1)
        cluster.terminate()
        cluster.wait(TIMEOUT_SECONDS)
        for line in lines:
            self.assertRaises(ProcessLookupError, os.kill, int(line[2]), 0)

    @linux_only
    def test_compare_measures_inarow_hosted_rooms_and_the_relay(self):
        if len(os.sched_getaffinity(0)) < 2:
            self.skipTest("needs two cores")
        self.assertIn("build-idle", self.output_of("compare", "--help"))
        self.enterContext(patch.object(servers, "build_peers", lambda: TARGET / "peers/debug"))
        for name in ["floor", "hosted"]:
            row = replace(rows.against_peers(INAROW)[name], load=Load(rooms=10))
            (cells,) = row.measure(Timing(warm_up=0, duration=1, repeats=1))
            self.assertGreater(float(cells[1].split()[0].replace(",", "")), 0)

    def test_record_release_writes_every_file_of_a_sample(self):
        folder = self.launcher.temporary_folder() / "sample"
        self.output_of("record-release", INAROW, folder)
        released = ROOT / "server/tests/released/0.2.0"
        self.assertCountEqual(os.listdir(folder), os.listdir(released))

    @linux_only
    def test_tournament_load_plays_a_round(self):
        output = self.output_of("tournament-load", INAROW, "--entrants=4", "--rounds=1")
        self.assertIn("1 rounds in", output)
