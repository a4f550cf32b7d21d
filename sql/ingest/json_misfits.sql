select line, text from objects where object is null order by line
