"""Columns that many tables share."""

from judge_pipeline.tables.declaration import Column

ROW_ID = Column("row_id", "text", "The draft's id.")
CANDIDATE = Column("candidate", "text", "The candidate's name in the study.")
CRITERION = Column("criterion", "text", "The criterion's name in the rubric.")
LABEL = Column("label", "text", "A label of the criterion's scale.")
RUN_INDEX = Column("run_index", "integer", "Which repeat of the question, from 1.")
TEXT = Column("text", "text", "The draft itself.")
FORMAT = Column("format", "text", "The draft's format or channel.", nullable=True)
REFERENCE = Column("reference", "text", "Facts that claims are checked against.", nullable=True)
GROUP = Column("group", "text", "Variants of one piece share a group.", nullable=True)
ESTIMATE = Column("estimate", "number", "The point estimate.", nullable=True)
LOW = Column("low", "number", "The lower end of the 95% interval.", nullable=True)
HIGH = Column("high", "number", "The upper end of the 95% interval.", nullable=True)
N = Column("n", "integer", "How many drafts the figure rests on (not runs).")
NOTE = Column("note", "text", "Why a figure is NULL or partial, or how to read it.", nullable=True)
