"""From whatever was handed in to a `Submission`.

`download` and `lms` split a class into students. The other modules read one student's upload, and
use only the standard library, since the student zip and the Otter zip carry them.
"""
