"""The annotator on human speech in another language: python experiments/benchmarks/digits.py FOLDER

FOLDER holds one speaker of the Free Spoken Digit Dataset (Jackson et al., CC BY-SA 4.0), in files named like
7_jackson_12.wav. Every fourth take is held out.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import pandas as pd

from phonoprobe.app.cli import main as phonoprobe

DIGITS = "z i ɹ oʊ,w ʌ n,t u,θ ɹ i,f ɔ ɹ,f aɪ v,s ɪ k s,s ɛ v ə n,eɪ t,n aɪ n".split(",")  # noqa: SIM905


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch, lexicon = Path(name), ["item_id,segments"]
        for path in sorted(folder.glob("*.wav")):
            side = scratch / ("held_out" if int(path.stem.split("_")[-1]) % 4 == 0 else "corpus")
            side.mkdir(exist_ok=True)
            shutil.copyfile(path, side / path.name)
            lexicon.append(f"{path.stem},{DIGITS[int(path.name[0])]}")
        (scratch / "lexicon.csv").write_text("\n".join(lexicon), encoding="utf-8")
        options = {
            "--out": scratch / "labels.csv",
            "--corpus": scratch / "corpus",
            "--lexicon": scratch / "lexicon.csv",
            "--language": Path(__file__).with_suffix(".yaml"),
        }
        if phonoprobe(
            ["annotate", str(scratch / "held_out"), *(f"{key}={value}" for key, value in options.items())]
        ):
            sys.exit(1)
        labels = pd.read_csv(scratch / "labels.csv")
    right = labels["transcription"] == [DIGITS[int(name[0])] for name in labels["file"]]
    print(labels.loc[~right, ["file", "transcription", "confidence"]].to_string(index=False))
    print(f"{right.sum()} of {len(right)} held-out recordings are right; an unanalysable one counts as wrong")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
