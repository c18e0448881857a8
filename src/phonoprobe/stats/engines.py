"""Which program fits the mixed models: the package's own, or lme4 through pymer4."""

import atexit
import importlib.util
import os
import subprocess
from functools import cache
from pathlib import Path

import loky
import numpy as np
import pandas as pd

from phonoprobe.errors import UserError
from phonoprobe.stats.fit import Regression, regression
from phonoprobe.stats.formula import Array, Design

ENGINES = ("builtin", "pymer4")
_R_PACKAGES = [
    "lme4",
    "lmerTest",
    "emmeans",
    "broom",
    "broom.mixed",
    "insight",
    "parameters",
    "performance",
    "report",
    "tibble",
    "boot",
]
_INSTALL = (
    f"micromamba create -y -p ~/lme4 -c conda-forge {' '.join(f'r-{name.lower()}' for name in _R_PACKAGES)}"
    " && export R_HOME=~/lme4/lib/R && pip install -e '.[pymer4]'"
)
_SUMMARY = """function(fit) {
  table <- coef(summary(fit))
  problems <- fit@optinfo$conv
  c(list(
    estimate = table[, "Estimate"], covariance = as.matrix(vcov(fit)), df = table[, colnames(table) == "df"],
    aic = AIC(fit), reml_criterion = -2 * logLik(fit), residual_sd = sigma(fit),
    singular = lme4::isSingular(fit), converged = problems$opt == 0 && !any(problems$lme4$code < 0)
  ), setNames(lme4::VarCorr(fit), sapply(lme4::VarCorr(fit), function(block) colnames(block)[1])))
}"""


@cache
def check_engine(name: str) -> None:
    """Raises unless the engine can run. It leaves pymer4, which is slow to import, alone."""
    if name not in ENGINES:
        raise UserError(f"the engine should be {' or '.join(ENGINES)}, not {name}")
    if name == "pymer4" and (missing := _missing_part()):
        raise UserError(f"the pymer4 engine lacks {missing}. To install it, in the checkout: {_INSTALL}")


def _missing_part() -> str:
    for module in ("pymer4", "rpy2", "polars", "great_tables"):
        if not importlib.util.find_spec(module):
            return module
    from rpy2.situation import get_r_home

    if not (home := get_r_home()) or not (rscript := Path(home, "bin", "Rscript")).exists():
        return "R"
    listed = subprocess.run(
        [rscript, "-e", "cat(.packages(TRUE))"], capture_output=True, text=True
    ).stdout.split()
    return ", ".join(f"R's {package}" for package in _R_PACKAGES if package not in listed)


def fit_in_lme4(design: Design, binomial: bool) -> Regression:
    """R gets the design's columns under plain names, so none of the user's text runs there."""
    data = {"y": design.successes() if binomial else design.response}

    def add(prefix: str, columns: pd.DataFrame) -> str:
        named = {f"{prefix}_{place}": column for place, column in enumerate(columns.to_numpy().T)}
        data.update(named)
        return " + ".join(["0", *named])

    parts = [add("x", design.fixed)]
    for number, term in enumerate(design.random):
        data[f"g{number}"] = term.levels.astype(float)
        parts.append(f"({add(f'z{number}', term.columns)} | g{number})")
    found = _r_process().submit(_fit_in_r, "y ~ " + " + ".join(parts), data, binomial).result()

    blocks: dict[str, list[pd.DataFrame]] = {term.group: [] for term in design.random}
    for number, term in enumerate(design.random):
        blocks[term.group].append(
            pd.DataFrame(found[f"z{number}_0"], term.columns.columns, term.columns.columns)
        )
    details = ["aic"] if binomial else ["residual_sd", "reml_criterion"]
    return regression(
        design,
        found["estimate"],
        found["covariance"],
        None if binomial else found["df"],
        converged=found["converged"].item() == 1,
        singular=found["singular"].item() == 1,
        covariances={group: pd.concat(each).fillna(0) for group, each in blocks.items()},
        details={name: found[name].item() for name in details},
    )


@cache
def _r_process() -> loky.ProcessPoolExecutor:
    """conda's R needs the C++ library that stands beside it, but numpy would load the system's older one."""
    from rpy2.situation import get_r_home

    own_library = " ".join(map(str, Path(get_r_home() or "").parent.glob("libstdc++.so.6")))
    preloaded = f"{own_library} {os.environ.get('LD_PRELOAD', '')}".strip()
    return loky.ProcessPoolExecutor(1, env={"RPY2_CFFI_MODE": "ABI", "LD_PRELOAD": preloaded})


@cache
def _leave_at_once_when_r_ends() -> None:
    """Freeing pymer4's thousands of R objects one by one would take longer than loading them."""
    atexit.register(os._exit, 0)


def _fit_in_r(formula: str, data: dict[str, Array], binomial: bool) -> dict[str, Array]:
    _leave_at_once_when_r_ends()  # before rpy2 registers its own ending, which thus runs first
    import rpy2.robjects as robjects
    from pymer4.tidystats import lmerTest
    from rpy2.rinterface_lib.embedded import RRuntimeError

    frame = robjects.DataFrame({name: robjects.FloatVector(column) for name, column in data.items()})
    try:
        if binomial:
            control = robjects.r('lme4::glmerControl(optimizer = "bobyqa")')
            model = lmerTest.glmer(formula, frame, family="binomial", control=control)
        else:
            model = lmerTest.lmer(formula, frame)
        return {name: np.array(value) for name, value in robjects.r(_SUMMARY)(model).items()}
    except RRuntimeError as error:
        raise UserError(f"lme4 cannot fit this model: {str(error).strip()}") from None
