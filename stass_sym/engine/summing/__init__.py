"""The search for a proof for every number of classes. `logic/summation.py` checks each line as it is found.

First each sum is worked out if it can be, or written by an earlier sum with the named classes set apart.
A comparison that is linear in the sums is then proved class by class, each time by a lemma on a small table.
For any other, facts on its linear parts are proved so, and the kernel is asked to finish from those.

    guessing   normal forms that suggest what to prove
    lemmas     one line, by the kernel, from the facts that bear on it
    equating   what each sum equals
    lifting    from each class to the sum of them
    plans      which facts to lift, for a goal
"""
