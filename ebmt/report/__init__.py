"""Run claims and show the outcome. Figures are in `ebmt.report.figures`, which needs matplotlib."""

from ebmt.report.checks import Report, best_constants, check, check_all, verify
from ebmt.report.tables import Table

__all__ = ["Report", "Table", "best_constants", "check", "check_all", "verify"]
