"""Runs the models of simpy_twins.cpp in SimPy, with the same draws, and compares the timelines.

Usage: simpy_twins.py PATH_OF_SIMPY_TWINS
"""

import difflib
import subprocess
import sys

try:
    import simpy
except ImportError:
    print(f"Skipped: SimPy is not installed for {sys.executable} (on Debian: python3-simpy3)")
    sys.exit(77)

ROWS = 40
COLUMNS = 12


class Run(simpy.Environment):
    def __init__(self, draws):
        super().__init__()
        self.draws = draws
        self.timeline = []

    def draw(self, row, column, most):
        return self.draws[row * COLUMNS + column] % (most + 1)

    def note(self, what, number):
        self.timeline.append(f"{self.now} {what} {number}")


def sleepers(run):
    def sleeper(who):
        for turn in range(COLUMNS):
            yield run.timeout(run.draw(who, turn, 3))
            run.note("wakes", who)

    yield run.all_of([run.process(sleeper(who)) for who in range(ROWS)])


def bank(run):
    tellers = simpy.Resource(run, 2)

    def customer(who):
        with tellers.request() as turn:
            served = turn in (yield turn | run.timeout(2 * run.draw(who, 1, 6) + 1))
            run.note("served" if served else "gives-up", who)
            if served:
                yield run.timeout(2 * run.draw(who, 2, 9) + 2)

    customers = []
    for who in range(ROWS):
        yield run.timeout(2 * run.draw(who, 0, 3))
        customers.append(run.process(customer(who)))
    yield run.all_of(customers)
    run.note("closes", 0)


def temple(run):
    healer = simpy.PriorityResource(run)

    def patient(who):
        yield run.timeout(2 * run.draw(who, 0, 60) + 1)
        with healer.request(priority=-run.draw(who, 1, 2)) as turn:
            yield turn
            run.note("healed", who)
            yield run.timeout(2 * run.draw(who, 2, 4) + 2 - run.now % 2)

    yield run.all_of([run.process(patient(who)) for who in range(ROWS)])


def forge(run):
    cart = simpy.Store(run, 2)
    coal = simpy.Container(run, 9, 4)

    def miner():
        for ore in range(ROWS):
            yield run.timeout(run.draw(ore, 0, 4))
            yield cart.put(ore)
            run.note("mined", ore)

    def stoker():
        for load in range(ROWS):
            yield run.timeout(run.draw(load, 1, 5))
            yield coal.put(3)
            run.note("stoked", load)

    def smith():
        for _ in range(ROWS // 2):
            ore = yield cart.get()
            yield coal.get(1 if ore % 2 == 0 else 5)
            run.note("forges", ore)
            yield run.timeout(run.draw(ore, 2, 9))

    yield run.all_of([run.process(part()) for part in (miner, stoker, smith, smith)])
    run.note("coal-left", coal.level)


def library(run):
    def scribe(who):
        disturbed = 0
        left = 20 + run.draw(who, 0, 20)
        while left > 0:
            began = run.now
            try:
                yield run.timeout(left)
            except simpy.Interrupt as interrupt:
                run.note(interrupt.cause, who)
                disturbed += 1
            left -= run.now - began
        return disturbed

    for who in range(ROWS):
        worker = run.process(scribe(who))
        for visit in range(1, 4):
            yield run.timeout(1 + run.draw(who, visit, 5))
            worker.interrupt("cough" if run.draw(who, visit + 4, 1) == 0 else "question")
        disturbed = yield worker
        run.note("copied", disturbed)


def watch(run):
    horn = run.event()

    def guard(who):
        for turn in range(COLUMNS):
            blast = horn
            if blast in (yield blast | run.timeout(2 * run.draw(who, turn, 5) + 2)):
                run.note("hears", 100 * who + blast.value)
                yield run.timeout(1)
        run.note("relieved", who)

    guards = [run.process(guard(who)) for who in range(1, 9)]
    yield run.timeout(1)
    for number in range(COLUMNS):
        yield run.timeout(2 * run.draw(0, number, 5) + 2)
        horn.succeed(number)
        horn = run.event()
    yield run.all_of(guards)


MODELS = {model.__name__: model for model in (sleepers, bank, temple, forge, library, watch)}
# SimPy takes a turn of its queue for each put and get, so here the order in an instant differs.
UNORDERED = {"forge"}


def by_instant(timeline):
    return sorted(timeline, key=lambda line: (int(line.split()[0]), line))


def main(program):
    output = subprocess.run([program], check=True, stdout=subprocess.PIPE, text=True).stdout
    lines = dict.fromkeys(MODELS, 0)
    failures = 0
    for block in output.split("run ")[1:]:
        title, draws, *ours = block.splitlines()
        name = title.split()[0]
        run = Run([int(number) for number in draws.split()[1:]])
        run.run(run.process(MODELS[name](run)))
        theirs = run.timeline
        if name in UNORDERED:
            ours, theirs = by_instant(ours), by_instant(theirs)
        lines[name] += len(theirs)
        if ours != theirs:
            failures += 1
            difference = difflib.unified_diff(theirs, ours, "SimPy", "Orrery", lineterm="")
            print(title, *list(difference)[:20], sep="\n")
    print(f"SimPy {simpy.__version__}: {failures} runs differ; lines compared: {lines}")
    return 0 if failures == 0 and all(lines.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
