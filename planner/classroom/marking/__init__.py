"""Marking students' tables: first understand the table, then judge the search.

transcript, listed_steps, statements   what the student wrote, in the problem's own points
ledger, replay, arithmetic             their search, followed on their own numbers
explaining                             the cheapest set of mistakes that accounts for it
mistakes, mark                         what each costs, and the score
grading, owners, feedback              a whole class
"""
