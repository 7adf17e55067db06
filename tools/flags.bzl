"""Command-line build settings."""

FlagInfo = provider("The value of a build setting.", fields = ["value"])

def _flag(ctx):
    return FlagInfo(value = ctx.build_setting_value)

bool_flag = rule(implementation = _flag, build_setting = config.bool(flag = True))
list_flag = rule(implementation = _flag, build_setting = config.string_list(flag = True))
