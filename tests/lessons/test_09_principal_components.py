import re
import shutil
import socket

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.decomposition import PCA

from helpers import explore, load, plots
from helpers.data import quasars

BANDS = [f"{band}_mag" for band in "ugriz"]


def numbers(slider):
    return [float(number) for number in re.findall(r"-?\d+\.\d+", slider.readout)]


@pytest.fixture
def run_cells(lesson, monkeypatch, tmp_path):
    """Run the cells that hold any of some texts, with an empty cache and no way to download."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    monkeypatch.setattr(quasars, "ADDRESS", f"http://127.0.0.1:{port}/SDSS_QSO.tab.gz")
    monkeypatch.setattr(quasars, "CACHE", tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(plots, "show", lambda alt: None)

    def run(*texts, switch=False):
        namespace = {}
        for cell in lesson.cells:
            if cell.cell_type == "code" and any(t in cell.source for t in ("use_style", *texts)):
                exec(cell.source.replace("catalogue = False", f"catalogue = {switch}"), namespace)
        return namespace

    with plt.rc_context():
        yield run
    plt.close("all")


def test_the_cloud_with_a_known_covariance(lesson):
    lesson.prints("[[0.021 0.013]\n [0.013 0.026]]", "[0.010262 0.036738]", "[0.636849 0.770989]")
    lesson.prints("variance lost 0.010262, share kept 0.782")
    assert not re.search(r"[?:] False", lesson.printed)


def test_one_component_for_galaxies_and_two_for_quasars(lesson):
    shares = PCA().fit(load("sdss_galaxies")[BANDS]).explained_variance_ratio_
    lesson.prints(", ".join(f"{share:.4f}" for share in shares), "0.9180", "for 90%: 1")

    variances = np.linalg.eigvalsh(load("sdss_quasars_summary").filter(like="cov_"))[::-1]
    folded = "the shares are {:.3f}, {:.3f}, {:.3f}, {:.3f} and {:.3f}"
    assert any(folded.format(*variances / variances.sum()) in c.source for c in lesson.cells)
    assert "0.849" not in lesson.printed  # it would answer the exercise


def test_units_matter_until_the_columns_are_standardised(lesson):
    lesson.prints("redshift: PC1 = [1.    0.029]", "velocity: PC1 = [0. 1.]")
    assert lesson.printed.count("PC1 = [0.707 0.707], share 0.757") == 2


def test_statsmodels_standardises_and_gives_sums_of_squares(lesson):
    table = load("sdss_galaxies")[BANDS]
    raw, standardised = (np.linalg.eigvalsh(matrix) for matrix in (table.cov(), table.corr()))
    share, variance = f"{raw[-1] / raw.sum():.3f}", f"{raw[-1]:.3f}"
    lesson.prints(f"helpers {share}, scikit-learn {share}", f"standardize=False: {share}")
    lesson.prints(f"standardize=True: {standardised[-1] / 5:.3f}")
    lesson.prints(f"helpers {variance}, scikit-learn {variance}", f"over n − 1: {variance}")


def test_numbers_in_the_prose_were_printed(lesson):
    assert lesson.unprinted_numbers() == {"10,000"}  # the number of galaxies


def test_the_catalogue_is_not_touched_until_it_is_switched_on(lesson, run_cells):
    assert "quasars" not in run_cells("bands = ", "whole_catalogue")
    asking = [cell.source for cell in lesson.cells if '"sdss_quasars"' in cell.source]
    assert len(asking) == 1 and "whole_catalogue = False" in asking[0]


def test_switched_on_offline_it_says_what_to_do(run_cells):
    with pytest.raises(ConnectionError, match="Are you offline"):
        run_cells("bands = ", "whole_catalogue", switch=True)


def test_the_whole_catalogue(run_cells, reference_data, capsys):
    shutil.copy(reference_data / "SDSS_QSO.tab.gz", quasars.CACHE)
    names = run_cells("bands = ", "whole_catalogue", switch=True)
    printed = capsys.readouterr().out
    assert "77,429 quasars" in printed and "137 rows" in printed
    assert "left in: 0.898, 0.089" in printed
    assert "removed: 0.849, 0.129, 0.016, 0.004, 0.002" in printed

    missing = names["quasars"][BANDS] == 0
    assert missing.any().all() and missing.all(axis=1).sum() > 137 / 2

    def typical_score(low, high):
        return np.median(names["colour"][names["complete"].redshift.between(low, high)])

    assert all(abs(typical_score(low, low + 0.5)) < 0.3 for low in np.arange(0, 2.5, 0.5))
    assert typical_score(3.5, 4) - typical_score(2, 2.5) > 2
    assert typical_score(4.5, 5) < typical_score(3.5, 4) - 0.3


def test_the_variance_peaks_where_the_covariance_vanishes(run_cells):
    slider = explore.variance_along_axis(run_cells("cloud = ")["cloud"])
    angles = np.arange(0, 180, 5)
    along, across, total, covariance = np.transpose([numbers(slider.set(angle=a)) for a in angles])
    assert (angles[along.argmax()], along.max()) == (50, 0.0367)
    assert (angles[along.argmin()], along.min()) == (140, 0.0103)
    assert across.argmin() == along.argmax() and set(total) == {0.047}
    assert list(angles[np.flatnonzero(np.diff(np.sign(covariance)))]) == [50, 140]


def test_the_axis_slider_wants_two_columns():
    with pytest.raises(ValueError, match="2 columns"):
        explore.variance_along_axis(np.eye(3))


def test_one_component_keeps_the_brightness_and_loses_the_colour():
    slider = explore.components_kept()
    assert numbers(slider.set(k=0)) == [0, 0, 0]
    assert numbers(slider.set(k=1)) == [97.5, 91.8, pytest.approx(6, abs=0.5)]
    assert numbers(slider.set(k=2))[2] == pytest.approx(94, abs=0.5)
    assert numbers(slider.set(k=5)) == [100, 100, 100]
