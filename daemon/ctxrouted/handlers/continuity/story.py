"""The work under way, told from the last few prompts and answers."""

from collections.abc import Iterator

from ctxroute.privacy.visibility import Visibility
from ctxrouted.memory.digest import ending
from ctxrouted.memory.task_state import ANSWER_CHARS, REQUEST_CHARS, TaskState

EARLIER_PROMPT_CHARS = 200
EARLIER_ANSWER_CHARS = 160
PROPOSAL_CHARS = 450  # of an answer that the user's next words rely on


def story_of(task: TaskState, visibility: Visibility) -> list[str]:
    """Sections of a handoff. The agent's words are left out if it had read a file that is hidden now."""
    if any([*task.answers, task.plan, *task.decisions]) and visibility.hides_text("", task.origins):
        task = task.without_the_agents_words()
    sections = [
        task.goal and f"An earlier request, in the user's words: {task.goal}",
        task.plan and f"The plan that the user accepted, in outline:\n{task.plan}",
        *(f"The user decided: {decision}" for decision in task.decisions),
        *_exchanges(task),
        "Some of the agent's answers are left out, since they may quote a hidden file." * task.is_withheld,
    ]
    return [visibility.screened(section) for section in sections if section]


def _exchanges(task: TaskState) -> Iterator[str]:
    """The later one is, the more of it is told. What came before the latest full request is done with, as a rule."""
    answers = [""] * (len(task.later) - len(task.answers)) + task.answers
    full = [place for place, prompt in enumerate(task.later) if len(prompt) >= REQUEST_CHARS]
    request = full[-1] if full else 0
    answered = [place for place, answer in enumerate(answers) if answer]
    room = ANSWER_CHARS - len(answers[answered[-1]]) if answered else 0  # that the last answer leaves
    for place in range(max(min(request - 1, len(task.later) - 3), 0), len(task.later)):
        prompt = task.later[place]
        is_last = place == len(task.later) - 1
        if place != request and not is_last and len(prompt) > EARLIER_PROMPT_CHARS:
            prompt = f"{prompt[:EARLIER_PROMPT_CHARS]}…"
        answer = answers[place]
        if answered[-2:-1] == [place]:
            answer = ending(answer, PROPOSAL_CHARS + max(room, 0) // 2)
        elif answered[-1:] != [place] and len(answer) > EARLIER_ANSWER_CHARS:
            asks = answer.endswith("?") and len(task.later[place + 1]) < REQUEST_CHARS
            answer = ending(answer, 2 * EARLIER_ANSWER_CHARS) if asks else f"{answer[:EARLIER_ANSWER_CHARS]}…"
        yield f"User{', last' * is_last}: {prompt}" + (f"\nAgent: {answer}" if answer else "")
