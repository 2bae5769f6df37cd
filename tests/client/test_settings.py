import pytest

from ctxroute.config.settings import Settings, load_settings

USER = ".config/ctxroute/config.toml"


def test_project_overrides_user_and_environment_overrides_both(sandbox):
    sandbox.write(sandbox.home, {USER: '\ufeffbudget_tokens = 900\r\nmodel = "a/b"\r\nidle_minutes = 5'})
    root = sandbox.repository({".ctxroute.toml": "budget_tokens = 500"})
    assert load_settings() == Settings(budget_tokens=900, model="none", idle_minutes=5)
    assert load_settings(root).budget_tokens == 500


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('budget_tokens = "many"', "budget_tokens must be a whole number from 100 to 8000; using 8000"),
        ("budget_tokens = true", "budget_tokens must be a whole number"),
        ("budget_token = 5", "'budget_token' is not a setting of this file, which takes budget_tokens, model"),
        ("\nbudget_tokens 5", "line 2"),
    ],
)
def test_mistake_is_named_and_the_default_used(sandbox, text, message):
    sandbox.write(sandbox.home, {USER: text})
    settings = load_settings()
    (problem,) = settings.problems
    assert problem.startswith(str(sandbox.home / USER)) and message in problem
    assert settings.budget_tokens == 8000


def test_repository_cannot_choose_the_model(sandbox, monkeypatch):
    monkeypatch.delenv("CTXROUTE_MODEL")
    settings = load_settings(sandbox.repository({".ctxroute.toml": 'model = "stranger/model"'}))
    assert settings.model == Settings().model
    assert "'model' is not a setting of this file" in settings.problems[0]
