"""One function for each step. It returns that step's widgets for the current state."""

from . import inspection, results, specification, split, table

STEP_RENDERERS = {
    "table": table.render_table_step,
    "question": specification.render_question_step,
    "split": split.render_split_step,
    "models": results.render_models_step,
    "inspect": inspection.render_inspect_step,
    "test": results.render_test_step,
    "record": results.render_record_step,
}
