Register-ArgumentCompleter -Native -CommandName hostsense -ScriptBlock {
    param($current, $line, $cursor)
    # The words that may follow a command or a flag.
    $after = @{
# TABLE
    }
    $earlier = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
    $commands = @($earlier | Where-Object { $_ -ne 'record' -and $after.ContainsKey("(flags) $_") }) + '(start)'
    $key = $commands[0]
    if ($earlier[-1] -like '--*' -and $after.ContainsKey($earlier[-1])) {
        $key = $earlier[-1]
    } elseif ($current -like '-*') {
        $key = "(flags) $key"
    }
    $after[$key] -split ' ' | Where-Object { $_ -and $_.StartsWith($current) }
}
