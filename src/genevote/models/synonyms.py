"""The first step of a model: finding its genes under other names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from genevote.cohort.gene_names import comparable
from genevote.models.plain_data import PlainData


@dataclass(frozen=True, eq=False)
class Synonyms(PlainData):
    """Each gene's symbol, Ensembl ids, Entrez id and old symbols, as they stood at training."""

    kind = "synonyms"
    genes: list[str]
    names: list[str]  # the kinds joined by ; and the names of a kind by |

    @classmethod
    def of(cls, names: Mapping[str, Sequence[Sequence[str]]]) -> Self:
        joined = [";".join("|".join(kind) for kind in kinds) for kinds in names.values()]
        return cls(list(names), joined)

    def of_genes(self, genes: Sequence[str]) -> list[str]:
        """Every other name of these genes."""
        wanted = set(genes)
        texts = (text for gene, text in zip(self.genes, self.names, strict=True) if gene in wanted)
        names = (name for text in texts for name in text.replace(";", "|").split("|"))
        return [name for name in dict.fromkeys(names) if name and name not in wanted]

    def ids_of(self, gene: str) -> list[str]:
        """Its Ensembl ids and its Entrez id, each as one text."""
        if gene not in self.genes:
            return ["", ""]
        _, ensembl, entrez, _ = self.names[self.genes.index(gene)].split(";")
        return [ensembl.replace("|", ", "), entrez]

    def matches(self, offered: Sequence[str]) -> dict[str, list[int]]:
        """For each gene that lacks its own name, the columns with its surest other kind of name."""
        present = set(offered)
        lacking = [
            pair for pair in zip(self.genes, self.names, strict=True) if pair[0] not in present
        ]
        if not lacking:
            return {}
        places = defaultdict(list)
        for place, name in enumerate(offered):
            places[comparable(name).partition("__")[0]].append(place)
        found = {}
        for gene, text in lacking:
            for kind in [comparable(gene), *text.split(";")]:
                if columns := [
                    place for name in kind.split("|") if name for place in places.get(name, [])
                ]:
                    found[gene] = columns
                    break
        return found

    def apply(self, samples: pd.DataFrame) -> pd.DataFrame:
        """The samples, with a column added for each gene that exactly one column stands for."""
        matches = self.matches([str(name) for name in samples.columns])
        sure = {gene: columns[0] for gene, columns in matches.items() if len(columns) == 1}
        if not sure:
            return samples
        added = samples.iloc[:, list(sure.values())].set_axis(list(sure), axis=1)
        return pd.concat([samples, added], axis=1)
