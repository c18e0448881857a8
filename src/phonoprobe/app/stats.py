"""`phonoprobe stats`: one model on anyone's table."""

from pathlib import Path

from phonoprobe.errors import UserError
from phonoprobe.files.destinations import check_file
from phonoprobe.files.tables import read_table, write_table
from phonoprobe.files.text import normalise
from phonoprobe.files.values import typed_column
from phonoprobe.stats.engines import check_engine
from phonoprobe.stats.fisher import fisher
from phonoprobe.stats.gamm import AdditiveFit, gamm
from phonoprobe.stats.glm import glm
from phonoprobe.stats.glmer import glmer
from phonoprobe.stats.lasso import lasso
from phonoprobe.stats.lmer import lmer
from phonoprobe.stats.syntax import named_columns, uses_all_columns

_ONLY_FAMILY = {"lmer": "gaussian", "glmer": "binomial", "fisher": "binomial"}


def main(
    kind: str, file: Path, formula: str, out: Path, family: str | None, seed: int, engine: str = "builtin"
) -> None:
    check_file(out, ".csv")
    curves = out.with_name(f"{out.stem}-curves.csv")
    written = [out, curves] if kind == "gamm" else [out]
    if file.exists() and any(path.exists() and path.samefile(file) for path in written):
        raise UserError("--out would overwrite the table")
    if family and _ONLY_FAMILY.get(kind, family) != family:
        raise UserError(f"{kind} has only the family {_ONLY_FAMILY[kind]}")
    if seed < 0:
        raise UserError("--seed should be at least 0")
    if engine != "builtin" and kind not in ("lmer", "glmer"):
        raise UserError("--engine is for lmer and glmer")
    check_engine(engine)
    formula = normalise(formula)
    text = read_table(file, named_columns(formula), with_others=uses_all_columns(formula))
    try:
        table = text.assign(**{name: typed_column(text[name]) for name in text})
    except UserError as error:
        raise UserError(f"{file}, {error}") from None

    if kind == "lasso":
        fit = lasso(formula, table, family, seed)
    elif kind in ("glm", "gamm"):
        fit = (glm if kind == "glm" else gamm)(formula, table, family)
    elif kind == "fisher":
        fit = fisher(formula, table)
    else:
        fit = (lmer if kind == "lmer" else glmer)(formula, table, engine)
    doubts = ["singular fit"] * fit.singular + ["did not converge"] * (not fit.converged)
    write_table(out, fit.coefficients.assign(n=fit.n, **fit.details, note="; ".join(doubts)))

    shown = fit.coefficients.dropna(axis=1, how="all")
    if kind == "lasso":
        shown = shown[shown["estimate"] != 0].sort_values("estimate", key=abs, ascending=False)
    print(shown.to_string(index=False, float_format="{:.4g}".format, max_rows=40))
    details = [
        f"{name} {value:.5g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in fit.details.items()
    ]
    print("; ".join([f"{fit.n} of {len(table)} rows", *details, *doubts]))
    if isinstance(fit, AdditiveFit) and len(fitted := fit.curves()):
        write_table(curves, fitted)
        print(f"The fitted curves are in {curves}")
