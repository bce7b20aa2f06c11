"""Each page gathers what its template shows. Each form makes its calls and moves on."""
