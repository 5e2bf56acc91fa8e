"""A model-made class that answers one problem set honestly, and ways to copy from it.

Each answer is drawn from a few ways to say it, the first more often than the rest. That is far
less variety than people have, so these honest students are more alike than real ones.
"""

import random
import re

from regression_course.running.submitted import Cell

NAMES = {
    "W": "w|weights|wt|inv_var|wi",
    "R": "r|residuals|res|resid|d|diff",
    "B": "slope|b|m|beta|b1",
    "A": "intercept|a|c|alpha|b0",
    "F": "fit|result|line|model|f1",
    "C": "chi2|chisq|chi_squared|s|total",
}
NOTE = (
    "<||# <compute|calculate|get|find|work out> <the |>TOPIC< first| here| from the data|>\n"
    "|# <step: |now |>TOPIC<, as in the lesson| (see notes)| using the formula|>\n>"
)
EXERCISES = {
    "weighted mean": "def weighted_mean(y, sigma):\n W = <1 / sigma**2|sigma**-2|1.0 / (sigma * "
    "sigma)|1 / np.square(sigma)>\n return <np.sum(W * y) / np.sum(W)|(W * y).sum() / W.sum()"
    "|np.average(y, weights=W)|sum(y * W) / sum(W)|W @ y / W.sum()>",
    "chi squared": "def chi_squared(x, y, sigma, A, B):\n <R = <y - (A + B * x)|y - A - B * x|y - "
    "(B * x + A)>\n return <np.sum((R / sigma) ** 2)|np.sum(R**2 / sigma**2)|((R / sigma) ** 2)"
    ".sum()>|C = 0\n for i in range(len(<x|y>)):\n  C <+=|= C +> <((y[i] - A - B * x[i]) / "
    "sigma[i]) ** 2|(y[i] - (A + B * x[i])) ** 2 / sigma[i] ** 2>\n return C>",
    "slope and intercept": "def weighted_line(x, y, sigma):\n W = <1 / sigma**2|sigma**-2>\n <xm"
    "<, ym = weighted_mean(x, sigma), weighted_mean(y, sigma)| = np.sum(W * x) / np.sum(W)\n ym = "
    "np.sum(W * y) / np.sum(W)>\n B = <np.sum(W * (x - xm) * (y - ym)) / np.sum(W * (x - xm) ** 2)"
    "|(W * (x - xm) * y).sum() / (W * (x - xm) ** 2).sum()>\n A = ym - <B * xm|xm * B>|S, Sx, Sy = "
    "<W.sum(), (W * x).sum(), (W * y).sum()|np.sum(W), np.sum(W * x), np.sum(W * y)>\n Sxx = np.sum"
    "(W * <x**2|x * x>)\n Sxy = np.sum(W * x * y)\n B = (S * Sxy - Sx * Sy) / (S * Sxx - Sx<**2| * "
    "Sx>)\n A = <(Sy - B * Sx) / S|Sy / S - B * Sx / S>>\n return <A, B|(A, B)|np.array([A, B])>",
    "best fit": "<x, y, s = data.t, data.v, data.err|x = data['t']\ny = data['v']\ns = data['err']"
    "|x, y, s = data.to_numpy().T>\n<F = fit_line(x, y, y_err=s)\n<print(F)|F.summary()|A, B = "
    "F.params>|A, B = weighted_line(x, y, s)\n<print(A, B)|print(f'{B:.3f}')|>|B, A = np.polyfit("
    "x, y, 1, w=1 / s)>\nC = <chi_squared(x, y, s, A, B)|F.chi2|np.sum(((y - A - B * x) / s) ** 2)>"
    "\n<print(C / (len(x) - 2))|dof = len(<x|y|data>) - 2\nprint(C, dof<, C / dof|>)|C / 28>\n"
    "<scale = np.sqrt(C / <dof|(len(x) - 2)>)|scale = (C / dof) ** 0.5|>",
    "plot": "<fig, ax = plt.subplots(<|figsize=(<8, 5|6, 4|10, 6>)>)|fig = plt.figure()\nax = "
    "<fig.gca()|plt.gca()|fig.add_subplot()>>\nax.errorbar(x, y, <yerr=s|s>, fmt='<o|.|ko|s>'<|, "
    "capsize=<3|2|4>><|, label='<data|Data|measurements>'>)\nax.plot(x, <A + B * x|F.predict(x)|B "
    "* x + A><|, 'r<-|--|>'|, color='<red|k|C1>'><|, label='<fit|best fit|model>'>)\nax.set_xlabel("
    "'<Time (s)|time [s]|t / s|t (s)>')\nax.set_ylabel('<Voltage (V)|voltage [V]|V>')\n<ax.legend()"
    "|ax.grid()|ax.set_title('<Drift|Fit|My data>')|>\n<plt.show()|fig|>",
}
SHORT_ANSWER = (
    "<The|Its|Our> <slope|best-fit slope|gradient> <stays the same|does not change|is unchanged>"
    "<, but| and|, while> <its error|the error|the uncertainty> <doubles|is doubled|gets twice as "
    "large><.|, because <the relative weights|the weights of the points> <stay the same|do not "
    "change>.>"
)
CONCLUSION = [
    "<<The|My|Our> <reduced chi squared|chi squared per degree of freedom|value of chi2/dof> <is|"
    "comes out at|is about|was> NUMBER, <which is|and that is|so it is> <much|far|well|clearly> "
    "<larger than|above|more than> <one|1|expected>|<I|We> <get|found|obtained> <a chi squared of|"
    "chi2 => NUMBER <for|with|on> <28|only 28> <degrees of freedom|dof>, <so the|and the|giving a> "
    "<p-value is tiny|fit is poor|very small probability>|<With|Using|Taking> the <quoted|given|"
    "stated> <errors|error bars|uncertainties> the <line|model> <fits badly|is rejected|fails>>.",
    "<<The|My> residuals <show no|have no|do not show any> <clear |obvious |visible |><pattern|"
    "trend|structure|curvature>, <so|which means|therefore|suggesting> <a straight line|the model|"
    "the linear fit> <is fine|seems right|is adequate|is not the problem>|<Looking at|From|In> the "
    "<plot|figure|residual plot>, the points <scatter|lie|are spread> <randomly|evenly> <around|"
    "about|on both sides of> <the line|zero|the fit>|<Adding|Trying|Fitting> a <quadratic term|"
    "parabola|curve> <does not help|changes little|barely lowers it>>.",
    "<<So|Therefore|This means|I conclude that|Most likely> the <error bars|errors|uncertainties> "
    "<are too small|were underestimated|are too optimistic> by <a factor of|about|roughly> NUMBER|"
    "<The lab|The laboratory|Whoever measured this> <must have|probably|seems to have> <missed|"
    "ignored|forgotten> <a source of|some extra|part of the> <noise|scatter|error>>.",
    "<<After|By> <rescaling|scaling|inflating> <them|the errors|the bars> <I get|the result is|we "
    "find> <a drift of|a slope of|> NUMBER ± NUMBER <V/s|volts per second>|<I would|We should> "
    "<report|quote|publish> NUMBER ± NUMBER, <using|with> the <larger|scaled|corrected> error|>.",
]
_INNERMOST = re.compile(r"<([^<>]*)>")


def _draw(pattern: str, rng: random.Random) -> str:
    def choose(match: re.Match[str]) -> str:
        ways = match[1].split("|")
        return rng.choices(ways, [1 / rank for rank in range(1, len(ways) + 1)])[0]

    while _INNERMOST.search(pattern):
        pattern = _INNERMOST.sub(choose, pattern)
    return re.sub("NUMBER", lambda _: f"{rng.uniform(2, 5):.1f}", pattern)


def honest_notebook(rng: random.Random) -> list[Cell]:
    names = {letter: _draw(f"<{ways}>", rng) for letter, ways in NAMES.items()}
    cells = []
    for topic, pattern in EXERCISES.items():
        code = re.sub(r"\b[WRBAFC]\b(?![)\]]?')", lambda m: names[m[0]], _draw(pattern, rng))
        cells.append(Cell("code", _draw(NOTE, rng).replace("TOPIC", topic) + code))
    prose = [_draw(SHORT_ANSWER, rng), _draw(" ".join(CONCLUSION), rng)]
    return cells + [Cell("markdown", text) for text in prose]


def _renamed(cell: Cell) -> Cell:
    variables = "|".join(NAMES.values())
    code = re.sub(rf"(?<![.'\w])({variables})\b(?!')", r"my_\1", re.sub("#.*\n", "", cell.source))
    return Cell("code", code)


def _reworded(cell: Cell, rng: random.Random) -> Cell:
    words = cell.source.split()
    for place in rng.sample(range(len(words)), len(words) // 10):
        words[place] = rng.choice(["really", "quite", "also", "thus"])
    return Cell("markdown", " ".join(words))


def copies(source: list[Cell], own: list[Cell], rng: random.Random) -> dict[str, list[Cell]]:
    """What a student who has `source` might hand in, in place of their `own` work."""
    code = [_renamed(cell) for cell in source[:-2]]
    return {
        "The whole notebook": source,
        "Renamed, no comments, a tenth of the words changed": code
        + [_reworded(cell, rng) for cell in source[-2:]],
        "Only the code, renamed and with no comments": code + own[-2:],
        "Only the conclusion": own[:-1] + source[-1:],
    }
