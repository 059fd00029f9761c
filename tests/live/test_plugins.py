"""`hostsense plugins`, run inside a session, equals what that session's init line says was loaded."""

import random

from rig.case import LiveTest, for_each
from rig.clients import CLAUDE
from rig.layouts import LAYOUTS
from rig.plugins import MARKET, Loaded, open_market, plugin, release, settled_session
from rig.server import REPOSITORY_URL

NAMES = ("a", "b", "c")
SCOPES = ("user", "project", "local")
ACTIONS = ("install", "disable", "enable", "update", "uninstall")
ROUNDS = 2


class AgreementTest(LiveTest):
    def setUp(self):
        super().setUp()
        self.box.add(CLAUDE)

    def assert_agrees(self, flags=(), cwd=None, skills_only=False, note=None):
        run = settled_session(self.box, [CLAUDE.shell(self.box.reporter("plugins"))], flags, cwd)
        client, ours = Loaded.from_init_line(run), Loaded.from_report(self.box.report(run))
        self.assertEqual(ours.skills, client.skills, note)
        if not skills_only:
            self.assertEqual(ours.paths, client.paths, note)
        return client


@for_each(LAYOUTS)
class Layouts(AgreementTest):
    def check_layout(self, layout):
        self.assert_agrees(*layout(self.box), note=layout.__doc__)


@for_each({"git_1": (True, 1), "folder_3": (False, 3)})
class Sequences(AgreementTest):
    def check_generated(self, setting):
        from_git, seed = setting
        for name in NAMES:
            plugin(self.box.market / name)
        open_market(self.box, {name: {} for name in NAMES}, REPOSITORY_URL if from_git else str(self.box.market))
        projects = (self.box.project, self.box.home / "other")
        projects[1].mkdir()

        chance, history, states = random.Random(seed), [], set()
        for number, (action, name, scope, project) in enumerate(steps(chance, projects)):
            if action == "update":
                release(self.box, name, f"1.{number}.0", [f"since-{number}"])
            # The client refuses some steps, such as disabling twice. The two must agree after those too.
            done = self.box.run(["claude", "plugin", action, f"{name}@{MARKET}", "--scope", scope], cwd=project)
            start = chance.choice(projects)
            history.append(f"in {project.name}: {action} {name} --scope {scope} (exit {done.code}); start {start.name}")
            states.add(repr(self.assert_agrees(cwd=start, note="after\n" + "\n".join(history))))
        self.assertGreater(len(states), 3, "the sequence changed too little to show anything")


def steps(chance, projects):
    """Installs in every scope, then rounds of every action. Each action but `install` is aimed at an install."""
    installs = [(name, scope, chance.choice(projects)) for name, scope in zip(NAMES, SCOPES, strict=True)]
    yield from (("install", *install) for install in list(installs))
    for _ in range(ROUNDS):
        for action in chance.sample(ACTIONS, len(ACTIONS)):
            if action == "install":
                installs.append(target := (chance.choice(NAMES), chance.choice(SCOPES), chance.choice(projects)))
            else:
                target = chance.choice(installs)
            if action == "uninstall":
                installs.remove(target)
            yield action, *target
