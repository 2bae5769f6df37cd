"""What a bet may win and lose. The figures were chosen by replaying recorded conversations, issues and commits."""

from dataclasses import dataclass, replace

from ctxrouted.rank.ranking import Ranking

ROUND_CHARS = 7000  # the needless characters that cost as many tokens as one more request to the model


@dataclass(frozen=True)
class Stakes:
    # Rounds to be won.
    soon: float = 1.1  # for each that the file is expected to spare next; what follows it is often spared too
    later: float = 0.15  # for a file that is wanted at some time in the turn
    edit_site: float = 17  # for the function that a request for a change will edit
    subject: float = 1  # for the function that any other request is about
    named: float = 2  # for the one function that a short prompt names
    proposed: float = 3  # for the functions that the agent has offered to work on
    # The cost of a character.
    waste: float = 1.0  # from a file that the agent never opens
    surplus: float = 0.03  # from one that it opens and is sent whole, since it may not have read all of it
    aside: float = 0.7  # from a part of one, beside what it wanted
    read_chars: float = 1600  # a typical read of part of a file
    read_share: float = 0.2  # of all that is expected to be read, if that is more: the worth is spread over it
    file_chars: float = 400  # what one more file costs beside its text, so that no scraps are sent
    # The least probabilities.
    code_probability: float = 0.03
    path_probability: float = 0.02
    path_share: float = 0.04  # of the best file's
    paths_probability: float = 0.2  # that paths must add up to, to be sent with nothing else
    max_paths: int = 12
    # What lowers the stakes.
    clear: float = 0.73  # the `Ranking.clarity` below which the edit site is bet on less and less
    steepness: float = 6
    focus: float = 0.3  # what is left of the edit site's stake when the prompt names one function

    def in_view_of(self, ranking: Ranking) -> "Stakes":
        """These stakes, lowered if the request does not say what to change, or names one function."""
        edit_site = self.edit_site * min(ranking.clarity / self.clear, 1) ** self.steepness
        if ranking.files and ranking.files[0].names_a_function:
            return replace(self, edit_site=edit_site * self.focus, soon=0, later=0)
        return replace(self, edit_site=edit_site)


AT_REQUEST = Stakes()
AFTER_LOOKUP = replace(AT_REQUEST, soon=4.5, file_chars=200)
SUBAGENT = replace(AFTER_LOOKUP, waste=0.7)  # its context is thrown away
SEARCHED = replace(AT_REQUEST, edit_site=5)  # a search is rarely a request for a change


def stakes_for(is_subagent: bool, has_looked: bool) -> Stakes:
    if is_subagent:
        return SUBAGENT
    return AFTER_LOOKUP if has_looked else AT_REQUEST
