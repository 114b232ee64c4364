"""Unpacks and decodes an upload, in memory. Which of its files count is for a language to say."""

from evenhand.intake.archives import zip_member_path
from evenhand.intake.decoding import decode_text
from evenhand.intake.unpacking import gather_upload, read_upload
from evenhand.intake.upload import File, Upload

__all__ = ["File", "Upload", "decode_text", "gather_upload", "read_upload", "zip_member_path"]
