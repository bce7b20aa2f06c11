"""The search rule: reading a query, finding and ranking passages, and showing why."""
