import pytest


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    """Each test has an empty folder and an empty cache of its own, and is in no CI job."""
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("IRLS_CACHE_DIR", str(tmp_path / "cache"))
    for name in ("GITHUB_WORKSPACE", "CI_PROJECT_DIR", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
