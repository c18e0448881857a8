"""CPU seconds of each model beside R's, on simulated data: python experiments/benchmarks/stats.py [CASE ...]

Needs Rscript with lme4, lmerTest, mgcv and glmnet. Both sides get one thread, and neither loading packages
nor reading the table is timed. The gap is the largest difference of an estimate, in R's standard errors;
it is left empty for the lasso, whose folds differ, and for gamm, whose smooths R centres otherwise here.
"""

import argparse
import io
import subprocess
import tempfile
import time
from functools import partial

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from phonoprobe.stats.gamm import gamm
from phonoprobe.stats.glmer import glmer
from phonoprobe.stats.lasso import lasso
from phonoprobe.stats.lmer import lmer

IN_R = {
    lmer: "coef(summary(lmer(f, d)))",
    glmer: "coef(summary(glmer(f, d, binomial)))",
    # The fastest of mgcv's fits.
    gamm: """cbind(summary(bam(f, if (all(d$y %in% 0:1)) binomial else gaussian, d, discrete = TRUE),
        re.test = FALSE)$p.coeff, NA)""",
    lasso: 'cbind(as.vector(coef(cv.glmnet(as.matrix(d[names(d) != "y"]), d$y, family = "binomial"))), NA)',
}
SCRIPT = """suppressMessages({library(lmerTest); library(mgcv); library(glmnet)})
d <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE); f <- as.formula(commandArgs(TRUE)[2])
seconds <- sum(system.time(table <- %s)[1:2])
write.csv(data.frame(estimate = table[, 1], std_error = table[, 2], seconds), row.names = FALSE)"""


def responses(subjects: int, items: int, each: int, binary: bool, nested: bool = False) -> pd.DataFrame:
    """Each subject responds `each` times, to items drawn from all, or from its own if they are nested."""
    random = np.random.default_rng(0)
    subject, trial = np.indices((subjects, each)).reshape(2, -1)
    item = (
        random.integers(items, size=len(trial)) if each < items else trial % items
    ) + nested * items * subject
    front, prefix, x = item % 2 - 0.5, subject % 2 - 0.5, random.normal(size=len(item))
    y = 0.5 + 0.3 * front + 0.2 * x
    for group, slope in [(subject, front), (item, prefix)]:
        effects = random.normal(size=(3, group.max() + 1))[:, group]
        y += 0.7 * effects[0] + (0.2 * effects[0] + 0.5 * effects[1]) * slope + 0.3 * effects[2] * x
    y = 1 * (y + random.logistic(size=len(y)) > 0) if binary else y + random.normal(size=len(y))
    table = pd.DataFrame({"y": y, "front": front, "prefix": prefix, "x": x, "subject": subject, "item": item})
    return table.assign(subject="s" + table["subject"].astype(str), item="i" + table["item"].astype(str))


def trajectories(sets: int, points: int, binary: bool) -> pd.DataFrame:
    random = np.random.default_rng(0)
    group, x = np.repeat(np.arange(sets), points), np.tile(np.linspace(-6, 6, points), sets)
    effects = random.normal(size=(3, sets))[:, group]
    y = 1 + effects[0] + (0.2 * effects[1] - 0.7) * x + (1 + 0.5 * effects[2]) * np.sin(x / 2)
    y = 1 * (y + random.logistic(size=len(y)) > 0) if binary else y + random.normal(size=len(y))
    return pd.DataFrame({"y": y, "x": x, "set": [f"s{number}" for number in group]})


def latents(n: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(-1, 1, (n, 100))).add_prefix("z")
    return table.assign(y=1 * (4 * table["z16"] + table["z3"] + random.logistic(size=n) > 0))


PAPER = "y ~ front * prefix + (front | subject) + (front | item)"
MAXIMAL = "y ~ x + front * prefix + (front + x | subject) + (prefix + x | item)"
INTERCEPTS = "y ~ x + front * prefix + (1 | subject) + (1 | item)"
NESTED = "y ~ x + (1 | subject/item)"
CURVES = 'y ~ s(x) + s(x, set, bs="fs", m=1)'
CASES = {
    "lmer_slopes": (lmer, MAXIMAL, partial(responses, 60, 40, 40, False)),
    "lmer_slopes_large": (lmer, MAXIMAL, partial(responses, 200, 60, 60, False)),
    "lmer_sparse": (lmer, INTERCEPTS, partial(responses, 3000, 1000, 25, False)),
    "lmer_nested": (lmer, NESTED, partial(responses, 5000, 5, 20, False, True)),
    "lmer_long": (lmer, "y ~ x + (x | subject)", partial(responses, 10000, 50, 50, False)),
    "glmer_paper": (glmer, PAPER, partial(responses, 333, 6, 6, True)),
    "glmer_slopes": (glmer, MAXIMAL, partial(responses, 60, 40, 40, True)),
    "glmer_large": (glmer, INTERCEPTS, partial(responses, 1000, 200, 30, True)),
    "glmer_nested": (glmer, NESTED, partial(responses, 1000, 5, 20, True, True)),
    "gamm_paper": (gamm, CURVES, partial(trajectories, 60, 13, True)),
    "gamm_gaussian": (gamm, CURVES, partial(trajectories, 40, 1000, False)),
    "gamm_long": (gamm, 'y ~ s(x, k=20) + s(set, bs="re")', partial(trajectories, 100, 1000, True)),
    "lasso_paper": (lasso, "y ~ .", partial(latents, 500)),
    "lasso_large": (lasso, "y ~ .", partial(latents, 20000)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--without-r", action="store_true")
    arguments = parser.parse_args()
    gamm("y ~ s(x)", trajectories(1, 50, False)), lasso("y ~ z1 + z2", latents(50))  # loads their packages
    print("| Case | Rows | Ours | R | Gap |")
    for name in arguments.cases:
        model, formula, simulate = CASES[name]
        table = simulate()
        with threadpool_limits(1):
            start = time.process_time()
            fit = model(formula, table)
            seconds = time.process_time() - start
        row = f"| {name}{'' if fit.converged else ' (unconverged)'} | {len(table)} | {seconds:.2f} |"
        if not arguments.without_r:
            with tempfile.NamedTemporaryFile(suffix=".csv") as file:
                table.to_csv(file.name, index=False)
                command = [
                    "env",
                    "OMP_NUM_THREADS=1",
                    "Rscript",
                    "-e",
                    SCRIPT % IN_R[model],
                    file.name,
                    formula,
                ]
                r = pd.read_csv(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
            gap = ((fit.coefficients["estimate"] - r["estimate"]) / r["std_error"]).abs().max()
            row += f" {r['seconds'][0]:.2f} | {'' if np.isnan(gap) else f'{gap:.4f}'} |"
        print(row, flush=True)


if __name__ == "__main__":
    main()
