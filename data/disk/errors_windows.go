package disk

import "golang.org/x/sys/windows"

var fullDisk = []error{windows.ERROR_DISK_FULL, windows.ERROR_HANDLE_DISK_FULL, windows.ERROR_DISK_QUOTA_EXCEEDED}

// inUse are the errors of replacing a file that another program has open.
var inUse = []error{windows.ERROR_SHARING_VIOLATION, windows.ERROR_ACCESS_DENIED}
