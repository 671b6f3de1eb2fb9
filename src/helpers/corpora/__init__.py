"""The corpora: read them, say which are there, fetch the open ones. `folder` is always the data folder."""

from helpers.corpora.auxiliary import read_auxiliary
from helpers.corpora.catalogue import has_corpus, remedy
from helpers.corpora.detoxis import has_detoxis, read_detoxis, read_detoxis_file
from helpers.corpora.downloads import download
from helpers.corpora.inventory import describe

__all__ = [
    "describe",
    "download",
    "has_corpus",
    "has_detoxis",
    "read_auxiliary",
    "read_detoxis",
    "read_detoxis_file",
    "remedy",
]
