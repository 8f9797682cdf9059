"""What the Router prepares so that queries need no search, or a shorter one."""
