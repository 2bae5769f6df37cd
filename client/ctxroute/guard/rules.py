"""The rules, and what is said when one applies."""

from dataclasses import dataclass

from ctxroute.agents.events import Reply
from ctxroute.config.settings import user_file
from ctxroute.text.shell import DOWNLOAD, UNKNOWN


@dataclass(frozen=True)
class Rule:
    name: str
    danger: str
    denies: bool = False
    by_path: bool = True  # whether `guard_allow_paths` lifts it; leave to write in /etc is not leave to wipe it


RULES = {
    rule.name: rule
    for rule in (
        Rule("wipe", "would wipe {}, which the system or the user cannot do without", denies=True, by_path=False),
        Rule("recursive-permissions", "would change the owner or mode of all of {}", denies=True, by_path=False),
        Rule("disk", "would format or overwrite the disk {}", denies=True),
        Rule("system-write", "changes {}, in a system folder"),
        Rule("ssh", "changes {}, which controls SSH access"),
        Rule("shell-startup", "changes {}, which every new shell runs"),
        Rule("guard-settings", "changes {}, which holds the guard's own settings"),
        Rule("delete-git", "deletes {}, and with it all history that was not pushed"),
        Rule("hard-reset", "discards uncommitted changes in {}"),
        Rule("discard-changes", "discards uncommitted changes in {}"),
        Rule("delete-work", "deletes or overwrites work in {} that git cannot bring back"),
        Rule("drop-stash", "drops stashed changes in {}"),
        Rule("delete-branch", "deletes the branch {}, whose commits are neither pushed nor merged", by_path=False),
        Rule("expire-reflog", "erases the record by which git brings back lost commits in {}"),
        Rule("personal-files", "deletes or overwrites files in {}, outside the project and outside git"),
        Rule("unset-variable", "uses a variable that nothing here sets, and if that is empty it deletes {}"),
        Rule("destroy-database", "has {} drop a database or erase its data", by_path=False),
        Rule("destroy-volume", "has {} delete volumes and the data in them", by_path=False),
        Rule("destroy-infrastructure", "has {} delete infrastructure or stored data", by_path=False),
        Rule("git-clean", "deletes untracked files in {}, which git cannot bring back"),
        Rule("force-push", "rewrites or deletes the remote's default branch, {}", by_path=False),
        Rule("run-download", "runs a download that nobody has read", by_path=False),
        Rule("unchecked", "could not be checked in time: it is very long, or git is slow here", by_path=False),
    )
}


@dataclass(frozen=True)
class Violation:
    rule: Rule
    subject: str

    @staticmethod
    def of(rule: str, subject: str = "") -> "Violation":
        return Violation(RULES[rule], subject)


def reply_to(violation: Violation) -> Reply:
    rule, subject = violation.rule, violation.subject[:200].replace(UNKNOWN, "*").replace(DOWNLOAD, "*")
    or_path = ", or the path to guard_allow_paths," if rule.by_path else ""
    message = (
        f"ctxroute guard: this {rule.danger.format(subject)}. "
        f'To allow it, the user can add "{rule.name}" to guard_allow_rules{or_path} in {user_file()}.'
    )
    about = f"{rule.name} {subject}".strip()
    return Reply(deny=message, about=about) if rule.denies else Reply(ask=message, about=about)
