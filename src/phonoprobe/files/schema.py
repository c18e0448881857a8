"""What may stand in a part of a user's YAML file."""

from typing import Any

from pydantic import AliasChoices, BaseModel, model_validator
from pydantic_core import PydanticCustomError

from phonoprobe.errors import UNKNOWN_KEY, suggestion


class Schema(BaseModel, extra="forbid"):
    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        """Pydantic refuses other keys too, but does not say which it would take."""
        if isinstance(given, dict) and cls.model_config["extra"] == "forbid":
            spellings = (field.validation_alias or name for name, field in cls.model_fields.items())
            keys = [
                str(key)
                for one in spellings
                for key in (one.choices if isinstance(one, AliasChoices) else [one])
            ]
            for key in given:
                if key not in keys:
                    context = {"key": key, "hint": suggestion(str(key), keys)}
                    raise PydanticCustomError(UNKNOWN_KEY, "no such key. {hint}", context)
        return given
