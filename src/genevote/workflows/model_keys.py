"""The keys that name a model version."""

from pydantic import Field

from genevote.errors import InputError
from genevote.keys import Strict, Text
from genevote.tracking.versions import split_reference


class VersionKeys(Strict):
    model: Text = Field(description="NAME@ALIAS or NAME/NUMBER, or a name alone")
    version: int | None = Field(default=None, ge=1, description="a number, in place of an alias")

    @property
    def reference(self) -> str:
        if not self.model:
            raise InputError("model= is needed. `genevote models` lists them.")
        name, which = split_reference(self.model)
        if self.version and which:
            raise InputError(f"model={self.model} already names a version. Leave out version=.")
        return f"{name}/{self.version}" if self.version else self.model
