"""The questions that users ask. Each poses claims to the engine, or computes on finite domains and data.

report, proving, table, convention  `check`, `prove`, `table`, and what `--undefined` changes
gaps, ranges/                       where a measure is undefined, and `edges`
equivalence/                        `compare` and `identify`
parameters/                         `family`
classes/                            the same questions, of measures on K classes
possibility/                        `possible`, and the map of the core properties
weighing/                           m-weight, models, and choosing a measure
data/                               `rank` and concordance
batch/                              `screen` and the atlas
order, surds                        exact orders of many values
summary                             the facts that open a report
saving, restoring                   results as certificates, and back
"""
