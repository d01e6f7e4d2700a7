"""Questions about all measures: can a function have these properties and lack those?

An impossibility comes from `engine/impossibility`. A witness is a formula from one of several sources,
which small tables sift and the engine then proves to have the properties.

    answers      what is found, as JSON and as a certificate
    question     `possible`, and the order in which things are tried
    sifting      which formulas meet the properties on small tables
    formulas     the formulas to try, and the changes that make more
    templates    formulas with coefficients solved from counterexamples
    repair       changes to the user's own measure, nearest first
    mapping      every question on up to three core properties
"""
