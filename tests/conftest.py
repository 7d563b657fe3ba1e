import pytest


@pytest.fixture(autouse=True, scope="session")
def _own_cache(tmp_path_factory):
    """No test reads or fills the user's cache, so none depends on an earlier run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IRLS_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
