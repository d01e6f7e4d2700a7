"""What can be asked about: measures, and properties as data.

No code here or elsewhere decides anything by a measure's name. The statements are trusted to say what their
ids promise, and the tests set each against an independent definition.

    measure, catalogue, named   a measure, the published ones, and their names inside formulas
    maps, properties, axioms    the duals, the 26 core properties, and the named sets
    custom, stating, selection  the user's own properties and statements, and choosing among them all
    matrix_*                    measures on K classes: their catalogue, properties, counts and exact values
"""
