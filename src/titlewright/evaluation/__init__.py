"""Measuring titles: metrics, intervals, reports and ratings."""
