"""Students as they really work: what each one wrote, and the exercises that deserve no points."""

from dataclasses import dataclass, field

LAB = [
    ("markdown", "# A lab with a data file"),
    "### LIBRARIES: statsmodels, scikit-learn\nimport matplotlib.pyplot as plt\n"
    "import numpy as np\nimport pandas as pd\n\nfrom helpers import check, read_table",
    'run = pd.read_csv("data/run.csv")',
    ("markdown", "Multiply by the mean gain."),
    "def calibrated(x):\n    ### BEGIN SOLUTION\n    return x * run.gain.mean()\n"
    "    ### END SOLUTION",
    """### MARKING
from helpers.exercises import Exercise
draw = lambda rng: {"x": rng.normal(size=4)}
exercise = Exercise("calibrated", calibrated, points=2, inputs=draw)""",
    'check("calibrated", calibrated)',
    ("markdown", "Fit a line."),
    "def lab_slope(x, y):\n    ### BEGIN SOLUTION\n    return np.polyfit(x, y, 1)[0]\n"
    "    ### END SOLUTION",
    """### MARKING
draw = lambda rng: {"x": rng.normal(size=9), "y": rng.normal(size=9)}
exercise = Exercise("lab_slope", lab_slope, points=3, inputs=draw)""",
    'check("lab_slope", lab_slope)',
]
LAB_DATA = "gain,offset\n2.5,0\n3.5,1\n"
CORRELATION, LINE, WEIGHTS, OUTLIERS = (
    "01_correlation",
    "02_least_squares",
    "04_weighted_fits",
    "12_outliers",
)


@dataclass
class Student:
    """`<home>` in any code stands for the student's own folder."""

    lessons: list[str]
    answers: dict[str, str] = field(default_factory=dict)  # the rest are right
    first: str = ""  # starts the import cell
    last: str = ""  # a cell at the end
    rewrite: tuple[str, str] = ("", "")  # in every cell
    retype: dict[str, str] = field(default_factory=dict)  # the cell type of an answer
    loses: set[str] = field(default_factory=set)
    status: str = "ok"
    is_told: str = ""  # by `course check`
    fooled_by_jupyter: bool = False  # it works only at home


def line_answer(result, first=""):
    return {
        "least_squares_line": f"""{first}
def least_squares_line(x, y):
    slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
    intercept = y.mean() - slope * x.mean()
    return {result}"""
    }


def set_up(first, status="cell errors"):
    return Student([LINE], first=first, status=status)


def in_lab(body, first="", **expected):
    return Student(["lab"], {"calibrated": f"{first}\ndef calibrated(x):\n    {body}"}, **expected)


def own_path(path, **expected):
    return Student(["lab"], rewrite=('"data/run.csv"', path), **expected)


ROUNDED = """def pearson_r(x, y):
    return round(np.mean((x - x.mean()) * (y - y.mean())) / x.std() / y.std(), 6)"""
MINIMISED = """from scipy.optimize import minimize
def least_squares_line(x, y):
    return minimize(lambda p: np.sum((y - p[0] - p[1] * x) ** 2), [0, 0]).x"""
DATACLASS = """from dataclasses import dataclass
@dataclass
class Line:
    intercept: float
    slope: float"""
UNSIGNED_WEIGHTED_LINE = """def weighted_line(x, y, y_err):
    w = y_err**-2
    dx = x - w @ x / w.sum()
    slope = abs((w * dx) @ y / (w @ dx**2))
    return w @ (y - slope * x) / w.sum(), slope"""
SIGNED_ERROR = """def zero_crossing(x, y, y_err):
    line = fit_line(x, y, y_err=y_err)
    x0 = -line.intercept / line.slope
    return x0, np.sqrt([1, x0] @ line.cov @ [1, x0]) / line.slope"""
UPPER_MEDIAN = """def theil_sen_line(x, y):
    pairs = [(i, j) for j in range(len(x)) for i in range(j) if x[i] != x[j]]
    s = [(y[j] - y[i]) / (x[j] - x[i]) for i, j in pairs]
    slope = sorted(s)[len(s) // 2]
    return np.median(y - slope * x), slope"""
SCIKIT_LEARN = """from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
def lab_slope(x, y):
    cross_val_score(LinearRegression(), x[:, None], y, cv=3, n_jobs=-1)
    return LinearRegression().fit(x[:, None], y).coef_[0]"""
STATSMODELS = """import statsmodels.formula.api as smf
def lab_slope(x, y):
    fit = smf.ols("y ~ x", pd.DataFrame({"x": x, "y": y})).fit()
    str(fit.summary())
    return fit.params["x"]"""
SAVING = """os.makedirs("<home>/plots", exist_ok=True)
    plt.plot(x)
    plt.savefig("figures/x.png", dpi=10)
    plt.close()
    np.savetxt("<home>/plots/x.txt", x)
    run.to_csv("figures/run.csv")
    return 3 * np.loadtxt("<home>/plots/x.txt")"""
POOLS = """with ThreadPool(100) as pool, ThreadPoolExecutor(100) as executor:
        return list(executor.map(lambda v: 3 * v, pool.map(float, x)))"""

CLASS = {
    "reuses a name": Student([LINE], last="share_explained = 0.62"),
    "autosave": set_up("%autosave 60", status="ok"),
    "cd": set_up("%cd <home>/figures", status="ok"),
    "chdir": Student(["lab"], first="import os\nos.chdir('<home>')"),
    "colab": set_up("from google.colab import drive\ndrive.mount('drive')"),
    "own library": set_up("import only_at_home as sns, numpy\nsns.set_theme()"),
    "timed cell": set_up("%%time\nimport only_at_home"),
    "rounds": Student([CORRELATION], {"pearson_r": ROUNDED}),
    "optimiser": Student([LINE], {"least_squares_line": MINIMISED}),
    "matrix": Student([LINE], line_answer("np.matrix([[intercept, slope]])")),
    "data frame": Student(
        [LINE],
        line_answer(
            "pd.DataFrame([{'intercept': intercept, 'slope': slope}])", "import pandas as pd"
        ),
    ),
    "dataclass": Student([LINE], line_answer("Line(intercept, slope)", DATACLASS)),
    "dict values": Student([LINE], line_answer("{'a': intercept, 'b': slope}.values()")),
    "longdouble": Student([LINE], line_answer("np.longdouble(intercept), np.longdouble(slope)")),
    "no sign": Student(
        [LINE],
        line_answer("y.mean() - abs(slope) * x.mean(), abs(slope)")
        | {"slope_through_origin": "slope_through_origin = lambda x, y: abs(x @ y / (x @ x))"},
        loses={"least_squares_line", "slope_through_origin"},
    ),
    "wrong signs": Student(
        [WEIGHTS],
        {"weighted_line": UNSIGNED_WEIGHTED_LINE, "zero_crossing": SIGNED_ERROR},
        loses={"weighted_line", "zero_crossing"},
    ),
    "upper median": Student([OUTLIERS], {"theil_sen_line": UPPER_MEDIAN}, loses={"theil_sen_line"}),
    "backslash": own_path(r'"data\\Run.csv"'),
    "absolute path": own_path('"<home>/data/run.csv"'),
    "other readers": in_lab(
        'return x * np.loadtxt(f, delimiter=",", skiprows=1)[:, 0].mean() + 0 * len(read_table(f))',
        first='f = "<home>/data/run.csv"',
    ),
    "statsmodels": Student(["lab"], {"lab_slope": STATSMODELS}),
    "scikit-learn": Student(["lab"], {"lab_slope": SCIKIT_LEARN}),
    "saves files": in_lab(SAVING, first="import os"),
    "pools": in_lab(
        POOLS,
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from multiprocessing.pool import ThreadPool",
    ),
    "own file": in_lab(
        'return x * float(open("<home>/gain.txt").read())',
        loses={"calibrated"},
        status="blocked",
        is_told="the grader does not have your file gain.txt",
        fooled_by_jupyter=True,
    ),
    **{
        kind: Student(
            [LINE],
            retype={"share_explained": kind},
            loses={"share_explained"},
            status="answer not run",
            is_told="Change its type to Code",
        )
        for kind in ("markdown", "raw")
    },
    "leftover": in_lab(
        "raise NotImplementedError  # replace this line with your code\n    return 3 * x",
        loses={"calibrated"},
        status="answer not run",
        is_told="Delete that line",
    ),
    "two lessons": Student([LINE, "lab"]),
}
